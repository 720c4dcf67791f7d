"""Decisions about a question on documents."""
