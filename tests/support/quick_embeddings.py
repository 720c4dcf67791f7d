"""An embedder with no model, for tests of storing and syncing."""

import os

import numpy as np
from langchain_core.embeddings import Embeddings

from hansang.search.terms import term_ids, terms

NAME = "python:tests.support.quick_embeddings:QuickEmbeddings"


class QuickEmbeddings(Embeddings):
    """Counts hashed terms."""

    def __init__(self):
        self.embedded = []

    def embed_query(self, text):
        dimension = int(os.environ.get("QUICK_DIMENSION", 32))
        return (np.bincount(term_ids(terms(text)) % dimension, minlength=dimension) + 0.01).tolist()

    def embed_documents(self, texts):
        self.embedded += texts
        return [self.embed_query(text) for text in texts]
