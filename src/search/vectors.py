"""Dense vectors, and their stored form of one byte for each dimension."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Packed = NDArray[np.int8]


def unit(vectors: Vectors | Packed) -> Vectors:
    floats = vectors.astype(np.float32)
    return np.asarray(floats / np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-12), np.float32)


def best_cosines(vector: Vectors, passages: list[Packed]) -> list[float]:
    """Return the cosine between the vector and each passage's best window."""
    if not passages:
        return []
    cosines = np.einsum("wd,d->w", unit(np.concatenate(passages)), vector)
    return list(np.maximum.reduceat(cosines, np.cumsum([0, *map(len, passages[:-1])])).tolist())


def packed(vectors: Vectors) -> Packed:
    """Convert vectors to bytes. Only directions matter, so no scale is kept, and `unit` converts them back."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.round(vectors / largest * 127), np.int8)
