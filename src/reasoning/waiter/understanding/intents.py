"""What kind of thing a line says, learnt from the example lines in `words/examples_*.toml`.

It is kernel ridge regression on two views of a line: the local embedder's vector, which knows meanings in many
languages, and runs of letters, which know endings such as 빼 주세요.
"""

import hashlib
import json
import re
import sys
import threading
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from ....menu.allergens import other_language_of
from ....menu.model import Menu
from ....menu.queries.catalog import Catalog, catalog_of
from ....search.embedders import embedder
from ....search.local_model.files import model_folder
from ....search.vectors import Vectors, unit
from .chances import Chances
from .cues import examples
from .message import PLACEHOLDER, Message

LONGEST = 1000
"""Characters that are read. Of a longer text, its start and its end."""

# Chosen by leaving out one example at a time.
_BUCKETS, _WIDTH, _LETTERS, _RIDGE, _SOFTENING, _SHARPNESS = 2**13, 1.5, 0.3, 0.2, 0.2, 12.0
_NO_MENU = Menu(dishes=())
_loading = threading.Lock()


def no_menu() -> Catalog:
    return catalog_of(_NO_MENU)


def masked(text: str) -> str:
    """With the foods that the tables know as placeholders. It needs no menu."""
    text = text if len(text) <= LONGEST else f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"
    if other_language_of(text):
        return text.lower()
    return PLACEHOLDER.join(Message(no_menu(), piece).masked for piece in text.split(PLACEHOLDER))


@lru_cache(maxsize=1024)
def intents_of(line: str) -> Chances[str]:
    """Of a line whose foods are masked. Blocks."""
    with _loading:
        fitted = _fitted()
    line = line.strip(" ,.")
    vector = unit((np.array(embedder().embed_query(line), np.float32) - fitted.mean) @ fitted.whitening)
    scores = _likeness(fitted.examples @ vector) @ fitted.example_weights + _letters(line) @ fitted.letter_weights
    odds = np.exp(_SHARPNESS * (scores - scores.max()))
    return Chances(zip(fitted.intents.tolist(), (odds / odds.sum()).tolist(), strict=True))


class _Fitted(NamedTuple):
    intents: NDArray[np.str_]
    mean: Vectors
    whitening: Vectors
    """The embedder's vectors differ most in topic. This lets the lesser differences count too."""
    examples: Vectors
    example_weights: Vectors
    letter_weights: Vectors


@cache
def _fitted() -> _Fitted:
    """Fitting takes some seconds, so the result is kept beside the embedder until an example or this file changes."""
    edition = hashlib.sha256(json.dumps(examples()).encode() + Path(__file__).read_bytes()).hexdigest()[:16]
    path = model_folder().with_name(f"waiter-intents-{edition}.npz")
    try:
        if not path.exists():
            _save(path)
    except OSError:
        return _fit()  # The disk is read-only or full.
    with np.load(path) as saved:
        return _Fitted(*saved.values())


def _save(path: Path) -> None:
    with FileLock(path.with_name("waiter-intents.lock")):
        if not path.exists():
            print(f"Learning the waiter's example lines into {path.parent} (once).", file=sys.stderr, flush=True)
            unfinished = path.with_suffix(".unfinished.npz")
            np.savez(unfinished, *_fit())
            unfinished.rename(path)


def _fit() -> _Fitted:
    labels, lines = np.array([intent for intent, _ in examples()]), [masked(line) for _, line in examples()]
    vectors = np.array(embedder().embed_documents(lines), np.float32)
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    whitening = axes.T / (spreads / spreads[0] + _SOFTENING)
    vectors, letters = unit((vectors - mean) @ whitening), np.stack([_letters(line) for line in lines])
    kernel = _likeness(vectors @ vectors.T) + _LETTERS * letters @ letters.T
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    intents = np.unique(labels)
    weights = np.linalg.solve(kernel, labels[:, None] == intents).astype(np.float32)
    return _Fitted(intents, mean, whitening, vectors, weights, _LETTERS * letters.T @ weights)


def _likeness(cosines: Vectors) -> Vectors:
    return np.asarray(np.exp(_WIDTH * (cosines - 1)), np.float32)


def _letters(line: str) -> Vectors:
    """Which words, pairs of words and runs of letters it has, hashed."""
    tokens = re.findall(r"[^\W\d]+|[@?#]", re.sub(r"\d+", "#", line))
    grams = {*tokens, *map(" ".join, zip(["^", *tokens], [*tokens, "$"], strict=True))}
    for token in tokens:
        padded, lengths = f"<{token}>", (4,) if token.isascii() else (1, 2, 3)
        grams |= {padded[at : at + length] for length in lengths for at in range(len(padded) - length + 1)}
    vector = np.zeros(_BUCKETS, np.float32)
    vector[[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS for gram in grams]] = 1
    return unit(vector)
