"""Exact answers from a menu: which dishes a text names, what fits a wish, and what it all costs."""
