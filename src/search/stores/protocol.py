"""What a store keeps, and what it must do."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...documents.passage import Passage
from ...errors import FormatError
from ...text.language import Language
from ..terms import TermIds
from ..vectors import Packed, Vectors, unit

FORMAT = 2
"""Format 1 does not record whether a passage is from a scan."""


def check_format(collection: str, found: int, latest: int = FORMAT) -> None:
    if found > latest:
        raise FormatError(f'The collection "{collection}" was written by a later release. Upgrade Hansang.')


def entry_id(version: str, number: int) -> str:
    """`version` is new each time that a file is indexed."""
    return f"{version}-{number}"


def version_of(entry_id: str) -> str:
    return entry_id.partition("-")[0]


def number_of(entry_id: str) -> int:
    return int(entry_id.partition("-")[2])


@dataclass(frozen=True)
class Header:
    embedder: str
    dimension: int
    revision: str
    """Changes with every write."""


@dataclass(frozen=True)
class Statistics:
    passages: int
    average_length: float
    frequencies: NDArray[np.int64]
    """For each term that was asked about, the number of passages that contain it."""


@dataclass(frozen=True)
class FileRecord:
    path: str
    """Absolute, with any links to folders left in. It is never shown in an answer."""
    source: str
    stamp: str
    """The file's size and times. While they stay the same, the file is not read again."""
    digest: str
    title: str
    passages: dict[Language, int]

    @property
    def passage_count(self) -> int:
        return sum(self.passages.values())


@dataclass(frozen=True)
class Candidate:
    """A passage to be ranked."""

    id: str
    passage: Passage
    terms: TermIds
    """The terms, in the order of the text."""


@dataclass(frozen=True)
class StoredPassage(Candidate):
    """A passage as it is stored."""

    windows: Packed

    def centre(self) -> Vectors:
        """Return the mean of the windows, by which a store finds this passage. Ranking then uses each window."""
        return unit(unit(self.windows).mean(axis=0))


@dataclass(frozen=True)
class Put:
    """Add a file, or replace all its passages."""

    file: FileRecord
    entries: list[StoredPassage]


@dataclass(frozen=True)
class Keep:
    """Keep the passages of the file that was at `path`. Only its times or its path have changed."""

    path: str
    file: FileRecord


@dataclass(frozen=True)
class RemoveFile:
    path: str


Change = Put | Keep | RemoveFile
Write = Callable[[list[Change]], None]


@dataclass(frozen=True)
class Probe:
    """A query as numbers. A passage's keyword score is the sum of `weights` times its terms' saturations."""

    terms: TermIds
    """Sorted, each once."""
    weights: NDArray[np.float64]
    vector: Vectors


@dataclass(frozen=True)
class Shortlist:
    """The `size` best passages by `keyword_share` × keyword score + the rest × cosine."""

    keyword_share: float
    language: Language | None
    size: int
    sources: tuple[str, ...] = ()
    """Only from these files, if any are given."""


class Remote(Protocol):
    """A search in steps, for a store that charges for each byte: first scores, then the text of only a few."""

    def scores(self, probe: Probe, shortlist: Shortlist, parts: frozenset[str]) -> dict[str, float]:
        """Score at least the shortlist, each passage by its best window.

        Any `parts` limit it to those numbered parts.
        """

    def cosines(self, vector: Vectors, ids: list[str]) -> dict[str, float]:
        """Return the cosine with each passage's best window."""

    def read(self, ids: list[str]) -> dict[str, Passage]:
        """Return the passages that still exist, in this order."""


class Store(Protocol):
    """One collection, which need not exist yet. Every method blocks, and is safe in several threads."""

    name: str

    def header(self, fresh: bool = False) -> Header | None:
        """Return `None` if there is no such collection. Unless `fresh`, a remote store may use a recent copy."""

    def files(self) -> dict[str, FileRecord]:
        """Return the files' records by path."""

    def statistics(self, terms: TermIds) -> Statistics: ...

    def candidates(self, probe: Probe, shortlists: list[Shortlist]) -> list[StoredPassage]:
        """The passages of all the shortlists, each once."""

    def remote(self) -> Remote | None:
        """Return the search to use instead of `candidates`, if this store has one."""

    def passages(self, path: str, numbers: Sequence[int]) -> dict[str, Passage]:
        """A file's passages at these places, counted from 0. By id, in the file's order."""

    def locked(self) -> AbstractContextManager[object]:
        """Hold this around `writing` and `drop`, and around the reads that they depend on."""

    def writing(self, embedder: str, dimension: int) -> AbstractContextManager[Write]:
        """Each change is atomic, and all have been made when the block ends. The first creates the collection."""

    def drop(self) -> bool:
        """Remove the collection, even a damaged one, and tell whether there was anything to remove."""
