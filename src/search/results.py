"""What a search gives back, and what its callers may ask of a collection."""

from dataclasses import dataclass
from typing import Literal, Protocol

from ..documents.passage import Passage
from ..language import Language

Method = Literal["hybrid", "keyword", "dense"]


class Hit(Passage):
    id: str
    score: float
    """What hits are ranked by: about 0 to 1, and comparable between queries."""
    keyword: float
    """How much of the query's wording the passage holds: about 1 if all of it, close together."""
    dense: float
    """The cosine between the query and the passage's best window."""


@dataclass(frozen=True)
class Summary:
    """What a collection says of itself."""

    name: str
    descriptions: dict[Language, str]
    """For each language that it holds, a short line of file names and titles."""
    embedder: str
    files: int
    passages: int


class Searchable(Protocol):
    """Every method blocks, and is safe to call from several threads."""

    def summary(self) -> Summary: ...

    def search(
        self, query: str, k: int = 5, language: Language | None = None, method: Method = "hybrid"
    ) -> list[Hit]: ...

    def rarity(self, terms: list[str]) -> dict[str, float]:
        """Each term's IDF in this collection; a term that it lacks is left out."""
