"""What the document graphs ask of a reasoner, and what they get back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from langchain_core.messages import AIMessage

from ...search.lookup import Search
from ...search.results import Hit, Searchable
from ...text.language import Language
from ..history import Exchange
from ..model import ToolSchema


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
    instructions: str | None = None
    """The length, tone and format of an answer."""
    tools: Sequence[ToolSchema] = ()
    """Those beside search that this user may use."""
    lacks_tools: bool = False
    """An MCP server is down."""


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: dict[str, Any]
    refusal: str = ""
    """Why it is not to be run, for the model to read."""


Action = Search | ToolUse


@dataclass(frozen=True)
class Result:
    """A search has hits, and any other tool text."""

    text: str = ""
    hits: Sequence[Hit] = ()
    failed: bool = False


@dataclass(frozen=True)
class Step:
    """Actions that run side by side."""

    actions: Sequence[Action]
    said: AIMessage | None = None
    """The model's message, whose calls are the first actions. Code chose any others."""
    results: Sequence[Result] = ()
    """One for each action, once they have run."""


class Citation(TypedDict):
    source: str
    page: int | None
    heading: str
    quote: str
    passage: str
    """The text around the quote."""
    computed: NotRequired[bool]
    """Code worked the passage out from one of the file's tables."""
    scanned: NotRequired[bool]
    """OCR read the passage from a picture, so a letter or a digit may be wrong."""
    tool: NotRequired[bool]
    """The passage is a tool's result: `source` is its name, and `heading` its arguments."""


@dataclass(frozen=True)
class Written:
    """A finished reply. The marker `[n]` in its text stands for `citations[n - 1]`."""

    text: str
    status: Literal["answered", "not_found", "chat"]
    citations: Sequence[Citation] = ()
    closest: bool = False
    message_id: str | None = None
    """The id under which the text was streamed, if it was."""


class DocumentReasoner(Protocol):
    async def route(self) -> list[Search]:
        """The searches that the message calls for: none for small talk."""

    async def small_talk(self) -> Written: ...

    async def plan(self) -> list[Search] | Written:
        """The agent's choice: search all languages, or reply to small talk."""

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        """The hits that help to answer. `searches` are the question's own, never a rewrite of it."""

    async def rewrite(self, tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
        """A new search, after those `tried` found only `hits`; `None` if there is nothing else to try."""

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Search] | Written:
        """An answer that cites one to five of the hits, or `not_found`. Once a turn, it may ask for other searches."""

    async def act(self, done: Sequence[Step], may_act: bool) -> Step | Written:
        """The next ReAct step, or the reply."""
