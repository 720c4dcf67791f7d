"""BM25, split as Pinecone needs it: a passage's share times a query's share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

K1, B = 1.2, 0.75


def saturation(counts: NDArray[Any], lengths: NDArray[Any] | int, average_length: float) -> NDArray[Any]:
    """1 for a term that a passage of average length holds once."""
    return np.asarray(counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths / max(average_length, 1))))


def idf(holders: NDArray[Any], passages: int) -> NDArray[np.float64]:
    """Positive even in a collection of one passage."""
    return np.asarray(np.log1p((passages - holders + 0.5) / (holders + 0.5)))
