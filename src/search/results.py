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
    """True if the text is not in the file: code computed it from one of the file's tables."""
    column: NotRequired[str]
    """In a computed hit, the column that best matches the query."""


def hit_of(passage: Passage, id_: str, score: float = 0, keyword: float = 0, dense: float = 0) -> Hit:
    scores = {"score": round(score, 4), "keyword": round(keyword, 4), "dense": round(dense, 4)}
    return cast(Hit, {**passage, "id": id_, **scores})


@dataclass(frozen=True)
class Earlier:
    """The question before a follow-up."""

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
    """The language of most of its passages."""
    passages: int
    digest: str = ""
    """This changes when the file is replaced, so that a cache can use a `File` as its key."""


@dataclass(frozen=True)
class Summary:
    """A collection's size, embedder and main files."""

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
        """Return the files, with the longest first."""

    def only(self, names: Sequence[str]) -> "Searchable":
        """Return a view with only these files or folders. With no names, it has all of them."""

    def search(
        self,
        query: str,
        k: int = 5,
        language: Language | None = None,
        method: Method = "hybrid",
        earlier: Earlier | None = None,
    ) -> list[Hit]: ...

    def read(self, source: str, numbers: Sequence[int]) -> list[Hit]:
        """Return a file's passages at these positions, counted from 0. Their scores are 0."""

    def rarity(self, terms: list[str]) -> dict[str, float]:
        """Each term's IDF in this collection; a term that it lacks is left out."""
