"""Turns passages into the entries that a store keeps."""

import re
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..documents.passage import Passage
from .embedders import passage_vectors
from .stores.protocol import FileRecord, Put, StoredPassage, entry_id
from .terms import TermIds, indexed_terms, sound_term, term_ids
from .vectors import Packed, packed

BATCH = 64


@dataclass(frozen=True)
class ReadFile:
    """A file that has been read and is not yet indexed."""

    path: str
    source: str
    stamp: str
    digest: str
    passages: list[Passage]


def indexed(files: list[ReadFile], embedder: str, embedded: Callable[[int, int], None]) -> list[Put]:
    """Embeds the passages of several files together, and tells `embedded` how many of how many are done."""
    texts = [_with_heading(passage) for file in files for passage in file.passages]
    windows: list[Packed] = []
    for at in range(0, len(texts), BATCH):
        windows += map(packed, passage_vectors(embedder, texts[at : at + BATCH]))
        embedded(len(windows), len(texts))
    remaining = iter(windows)
    return [_put(file, [next(remaining) for _ in file.passages]) for file in files]


def passage_terms(passage: Passage) -> TermIds:
    """Return the terms of the passage, its source and its headings."""
    name = PurePosixPath(passage["source"]).with_suffix("").as_posix()
    # By sound too, or 리비안 would favour those passages of 리비안.md that happen to say "Rivian".
    sounds = [code for word in re.findall("[가-힣]{3,}", name) if (code := sound_term(word))]
    return term_ids(sounds + indexed_terms(f"{name}\n{_with_heading(passage)}"))


def _put(file: ReadFile, windows: list[Packed]) -> Put:
    version = uuid.uuid4().hex[:16]
    entries = [
        StoredPassage(entry_id(version, number), passage, passage_terms(passage), vectors)
        for number, (passage, vectors) in enumerate(zip(file.passages, windows, strict=True))
    ]
    title = next((passage["heading"] for passage in file.passages[:3] if passage["heading"]), "")
    languages = Counter(passage["language"] for passage in file.passages)
    return Put(FileRecord(file.path, file.source, file.stamp, file.digest, title[:100], dict(languages)), entries)


def _with_heading(passage: Passage) -> str:
    heading, text = passage["heading"], passage["text"]
    return text if text.startswith(heading) else f"{heading}\n{text}"
