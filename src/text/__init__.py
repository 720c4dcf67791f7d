"""Handles Korean and English text: its encoding, its language, its sounds and the phrases in it."""
