"""What kind of thing a line says, learnt from the example lines in `words/examples_*.toml`.

It is kernel ridge regression on two views of a line: the local embedder's vector, which knows meanings in many
languages, and runs of letters, which know endings such as 빼 주세요.
"""

import hashlib
import json
import re
import threading
import zlib
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from .... import words
from ....menu.allergens import other_language_of
from ....menu.model import Menu
from ....menu.queries.catalog import Catalog, catalog_of
from ....search.embedders import embedder
from ....search.local_model.files import model_folder
from ....search.vectors import Vectors, unit
from .message import PLACEHOLDER, Message

Chances = Counter[str]
"""By intent, summing to one. An intent that is not listed has none."""

TABLES = ("examples_en", "examples_ko", "examples_safety")
LONGEST = 1000
"""Characters that are read. Of a longer text, its start and its end."""

# Chosen by leaving out one example at a time.
_BUCKETS, _WIDTH, _LETTERS, _RIDGE, _SHARPNESS = 2**13, 2.0, 1.5, 0.3, 9.0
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
def intents_of(line: str) -> Chances:
    """Of a line whose foods are masked. Blocks."""
    with _loading:
        labels, examples, example_weights, letter_weights = _fitted()
    vector = np.array(embedder().embed_query(line), np.float32)
    scores = _likeness(examples @ vector) @ example_weights + _letters(line) @ letter_weights
    odds = np.exp(_SHARPNESS * (scores - scores.max()))
    return Counter(dict(zip(labels, (odds / odds.sum()).tolist(), strict=True)))


@cache
def _fitted() -> tuple[list[str], Vectors, Vectors, Vectors]:
    """Fitting takes some seconds, so the result is kept beside the embedder until an example or this file changes."""
    examples = [
        (label, line) for name in TABLES for label, lines in words.table(name).items() for line in lines.splitlines()
    ]
    edition = hashlib.sha256(json.dumps(examples).encode() + Path(__file__).read_bytes()).hexdigest()[:16]
    path = model_folder().with_name(f"waiter-intents-{edition}.npz")
    if not path.exists():
        with FileLock(path.with_name("waiter-intents.lock")):
            if not path.exists():
                unfinished = path.with_suffix(".unfinished.npz")
                np.savez(unfinished, *_fit(examples))
                unfinished.rename(path)
    with np.load(path) as saved:
        vectors, example_weights, letter_weights = saved.values()
    return sorted({label for label, _ in examples}), vectors, example_weights, letter_weights


def _fit(examples: list[tuple[str, str]]) -> tuple[Vectors, Vectors, Vectors]:
    lines = [masked(line) for _, line in examples]
    vectors = np.array(embedder().embed_documents(lines), np.float32)
    letters = np.stack([_letters(line) for line in lines])
    labels = np.array([label for label, _ in examples])
    wanted = (labels[:, None] == np.unique(labels)).astype(np.float32)
    kernel = _likeness(vectors @ vectors.T) + _LETTERS * letters @ letters.T
    weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(lines), dtype=np.float32), wanted).astype(np.float32)
    return vectors, weights, _LETTERS * letters.T @ weights


def _likeness(cosines: Vectors) -> Vectors:
    return np.exp(_WIDTH * (cosines - 1), dtype=np.float32)


def _letters(line: str) -> Vectors:
    """Which words, pairs of words and runs of letters it has, hashed."""
    tokens = re.findall(r"[^\W\d]+|[@?#]", re.sub(r"\d+", "#", line))
    grams = {*tokens, *map(" ".join, zip(["^", *tokens], [*tokens, "$"], strict=True))}
    for token in tokens:
        padded, lengths = f"<{token}>", (4,) if token.isascii() else (2, 3)
        grams |= {padded[at : at + length] for length in lengths for at in range(len(padded) - length + 1)}
    vector = np.zeros(_BUCKETS, np.float32)
    vector[[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS for gram in grams]] = 1
    return unit(vector)
