"""BM25 in the two factors that Pinecone needs: one for the passage and one for the query."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

K1, B = 1.2, 0.75


def saturation(counts: NDArray[Any], lengths: NDArray[Any] | int, average_length: float) -> NDArray[Any]:
    """Return the passage's factor. It is 1 for a term that occurs once in a passage of average length."""
    return np.asarray(counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths / max(average_length, 1))))


def idf(frequencies: NDArray[Any], passages: int) -> NDArray[np.float64]:
    """Return the query's factor. It is positive even in a collection of one passage."""
    return np.asarray(np.log1p((passages - frequencies + 0.5) / (frequencies + 0.5)))
