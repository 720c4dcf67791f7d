"""Replies with no model: the best passage of the documents, shown as it is."""

from .reasoner import ExtractiveReasoner

__all__ = ["ExtractiveReasoner"]
