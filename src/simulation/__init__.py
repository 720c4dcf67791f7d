"""Scenarios, their checks and their reports."""
