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
    """This turn's question and its context. A reasoner is made from one."""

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
    """The tools, other than search, that this user may use."""
    lacks_tools: bool = False
    """True if an MCP server is down."""


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: dict[str, Any]
    refusal: str = ""
    """If it must not run, the reason that the model is given."""


Action = Search | ToolUse


@dataclass(frozen=True)
class ActionResult:
    """The hits of a search, or the text from any other tool."""

    text: str = ""
    hits: Sequence[Hit] = ()
    failed: bool = False


@dataclass(frozen=True)
class AgentStep:
    """One step of the ReAct agent: actions that run at the same time."""

    actions: Sequence[Action]
    said: AIMessage | None = None
    """The model's message, whose calls are the first actions. Code chose any others."""
    results: Sequence[ActionResult] = ()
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
class FinalReply:
    """A finished reply. The marker `[n]` in its text stands for `citations[n - 1]`."""

    text: str
    status: Literal["answered", "not_found", "chat"]
    citations: Sequence[Citation] = ()
    closest: bool = False
    message_id: str | None = None
    """The id under which the text was streamed, if it was."""


class DocumentReasoner(Protocol):
    async def route(self) -> list[Search]:
        """Return the searches that the message needs. Small talk needs none."""

    async def small_talk(self) -> FinalReply: ...

    async def plan(self) -> list[Search] | FinalReply:
        """Return the searches that the message needs, or a reply to small talk."""

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        """Return the hits that help to answer. `searches` are the original ones, never a rewrite."""

    async def rewrite(self, tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
        """Return a new search after those `tried` found only `hits`, or `None` if there is nothing else to try."""

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Search] | FinalReply:
        """Return an answer that cites one to five hits, or `not_found`. Once a turn it may return new searches."""

    async def act(self, done: Sequence[AgentStep], may_act: bool) -> AgentStep | FinalReply:
        """Return the next ReAct step, or the reply."""
