"""Likeness of meaning, by the collection's own embedder."""

from collections.abc import Sequence

import numpy as np

from ....search.embedders import embedder, query_vector
from ....search.vectors import unit
from ..protocol import Inquiry


def likeness(inquiry: Inquiry, query: str, texts: Sequence[str]) -> list[float]:
    """Each text's cosine with the query."""
    name = inquiry.collection.summary().embedder
    asked = query_vector(name, query)
    return [float(unit(np.array(vector, np.float32)) @ asked) for vector in embedder(name).embed_documents(list(texts))]
