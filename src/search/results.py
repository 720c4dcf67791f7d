"""What a search gives back, and what its callers may ask of a collection."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, Protocol, cast

from ..documents.passage import Passage
from ..text.language import Language

Method = Literal["hybrid", "keyword", "dense"]


class Hit(Passage):
    id: str
    score: float
    """How well it matches, before reranking: about 0 to 1, and comparable between queries."""
    keyword: float
    """How much of the query's wording the passage holds: about 1 if all of it, close together."""
    dense: float
    """The cosine between the query and the passage's best window."""
    relevance: NotRequired[float]
    """How well the reranker finds that it answers the query: about -10 to 10. Only the best few have it."""
    computed: NotRequired[bool]
    """The text is not in the file: code worked it out from one of the file's tables."""


def hit_of(passage: Passage, id_: str, score: float = 0, keyword: float = 0, dense: float = 0) -> Hit:
    scores = {"score": round(score, 4), "keyword": round(keyword, 4), "dense": round(dense, 4)}
    return cast(Hit, {**passage, "id": id_, **scores})


@dataclass(frozen=True)
class Earlier:
    """What a follow-up follows."""

    query: str
    source: str = ""
    """The file that answered it."""

    def joined(self, follow_up: str) -> str:
        return f"{self.query} {follow_up}"


@dataclass(frozen=True)
class File:
    source: str
    title: str
    language: Language
    """That of most of its passages."""
    passages: int
    digest: str = ""
    """So that what is remembered of a file is not taken for its replacement's."""


@dataclass(frozen=True)
class Summary:
    """What a collection says of itself."""

    name: str
    descriptions: dict[Language, str]
    """For each language that it holds, a short line of file names and titles."""
    embedder: str
    files: int
    passages: int


class Searchable(Hashable, Protocol):
    """Every method blocks, and is safe to call from several threads."""

    def summary(self) -> Summary: ...

    def files(self) -> list[File]:
        """The longest first."""

    def only(self, names: Sequence[str]) -> "Searchable":
        """As if it held just these files or folders, or all of them if none is named."""

    def search(
        self,
        query: str,
        k: int = 5,
        language: Language | None = None,
        method: Method = "hybrid",
        earlier: Earlier | None = None,
    ) -> list[Hit]: ...

    def read(self, source: str, numbers: Sequence[int]) -> list[Hit]:
        """A file's passages at these places, counted from 0. They match no query, so their scores are 0."""

    def rarity(self, terms: list[str]) -> dict[str, float]:
        """Each term's IDF in this collection; a term that it lacks is left out."""
