"""Answers with no model: sentences of the documents, chosen by words and embeddings, and quoted."""

from .reasoner import ExtractiveReasoner

__all__ = ["ExtractiveReasoner"]
