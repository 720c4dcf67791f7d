"""What the document graphs ask of a reasoner, and what they get back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypedDict

from ...language import Language
from ...search.results import Hit, Searchable
from ..history import Exchange


@dataclass(frozen=True)
class Inquiry:
    """This turn's question, and all that surrounds it. A reasoner is made from one."""

    question: str
    language: Language
    history: Sequence[Exchange]
    """An exchange's `answer["query"]` is what was searched for then."""
    collection: Searchable
    top_k: int = 5
    persona: str | None = None


@dataclass(frozen=True)
class Search:
    query: str
    language: Language | None = None
    """Search only the passages in this language."""
    message_id: str | None = None
    """The id under which the model's step was streamed, if it was."""


@dataclass(frozen=True)
class Searched:
    search: Search
    hits: Sequence[Hit]


class Citation(TypedDict):
    source: str
    page: int | None
    quote: str


@dataclass(frozen=True)
class Written:
    """A finished reply. The marker `[n]` in its text stands for `citations[n - 1]`."""

    text: str
    status: Literal["answered", "not_found", "chat"]
    citations: Sequence[Citation] = ()
    closest: bool = False
    message_id: str | None = None
    """The id under which the text was streamed, if it was."""


SearchTools = Mapping[Language | None, dict[str, Any]]
"""The tools that a model may be offered, by the language that each searches."""


class DocumentReasoner(Protocol):
    async def route(self) -> str | None:
        """The question as a query that stands alone, or `None` for small talk."""

    async def small_talk(self) -> Written: ...

    async def plan(self, tools: SearchTools) -> Search | Written:
        """The agent's choice: search all languages, or reply to small talk."""

    async def relevant(self, query: str, hits: Sequence[Hit]) -> list[Hit]:
        """The hits that help to answer. `query` is the question standing alone, never a rewrite of it."""

    async def rewrite(self, tried: Sequence[str], hits: Sequence[Hit]) -> str | None:
        """A new query, after those `tried` found only `hits`; `None` if there is nothing else to try."""

    async def write(self, query: str, hits: Sequence[Hit]) -> Written:
        """An answer that cites one to five of the hits, or `not_found`."""

    async def act(self, done: Sequence[Searched], tools: SearchTools) -> list[Search] | Written:
        """One ReAct step: searches, each in one language, or the reply. With no tools left it must reply."""
