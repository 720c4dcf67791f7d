"""Answers questions from a menu: which dishes a text names, which fit a filter, and what they cost."""
