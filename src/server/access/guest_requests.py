"""Everything that a guest may send. The engine gets a body rebuilt from these models, never the guest's own bytes."""

import re
import uuid
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import from_json
from starlette.datastructures import QueryParams

from ...graphs.shared.turn import LONGEST_MESSAGE
from ...reasoning.waiter.commands import MOST_COMMANDS, Command
from ...text.language import Language
from .quotas import Counted
from .refusal import Refusal

LARGEST_BODY = 128 * 1024
"""Bytes. The longest message fits, even with every character escaped."""

# LangGraph copies other headers into a run's config and traces.
HEADERS = (b"host", b"accept", b"origin", b"user-agent", b"last-event-id")

_ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

StreamMode = Literal["values", "updates", "messages", "messages-tuple", "custom"]


class AllowedFields(BaseModel):
    """The base of all that a guest may send. Any other field is refused."""

    model_config = ConfigDict(extra="forbid")
    counts_as: ClassVar[Counted | None] = None

    @model_validator(mode="before")
    @classmethod
    def _without_unset(cls, sent: object) -> object:
        """The SDKs spell out options that the caller left alone."""
        if isinstance(sent, dict):
            return {name: value for name, value in sent.items() if value not in (None, False, "", [], {})}
        return sent

    def for_engine(self, guest_id: str) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class NewThread(AllowedFields):
    counts_as = "threads"

    def for_engine(self, guest_id: str) -> dict[str, Any]:
        return {"metadata": {"guest": guest_id}}


class ThreadSearch(AllowedFields):
    limit: int = Field(10, ge=1, le=100)
    offset: int = Field(0, ge=0, le=100_000)
    status: Literal["idle", "busy", "interrupted", "error"] | None = None
    sort_by: Literal["created_at", "updated_at"] | None = None
    sort_order: Literal["asc", "desc"] | None = None

    def for_engine(self, guest_id: str) -> dict[str, Any]:
        return {**super().for_engine(guest_id), "metadata": {"guest": guest_id}}


class HistoryRequest(AllowedFields):
    limit: int = Field(10, ge=1, le=100)


class TextBlock(AllowedFields):
    type: Literal["text"]
    text: str = ""


class InputMessage(AllowedFields):
    role: Literal["user", "human"] | None = None
    type: Literal["user", "human"] | None = None
    content: str | list[TextBlock] = ""

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else "\n".join(block.text for block in self.content)


class TurnInput(AllowedFields):
    messages: tuple[InputMessage] | None = None
    commands: Annotated[list[Command], Field(max_length=MOST_COMMANDS)] | None = None
    language: Language | None = None
    tap_id: str | None = Field(None, pattern=r"^[0-9A-Za-z_-]{1,64}$")

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.messages or self.commands):
            raise ValueError("send one message, or commands")
        return self

    @property
    def is_for_the_waiter(self) -> bool:
        return bool(self.commands or self.language or self.tap_id)

    def for_engine(self, guest_id: str) -> dict[str, Any]:
        sent = self.model_dump(mode="json", exclude_unset=True, exclude={"messages"})
        if not self.messages:
            return sent
        text = self.messages[0].text
        if len(text) > LONGEST_MESSAGE:
            raise too_long()
        # With an id, the message is stored once even if the engine runs the turn again after a crash.
        return {**sent, "messages": [{"type": "human", "content": text, "id": str(uuid.uuid4())}]}


class ToAnAssistant(AllowedFields):
    """The gate admits these only if the assistant is open to the guest."""

    assistant_id: str = Field(max_length=200)


class TurnRequest(ToAnAssistant):
    input: TurnInput
    stream_mode: StreamMode | Annotated[list[StreamMode], Field(max_length=5)] | None = None
    stream_resumable: bool | None = None
    on_disconnect: Literal["cancel", "continue"] | None = None
    multitask_strategy: Literal["reject"] = "reject"

    def for_engine(self, guest_id: str) -> dict[str, Any]:
        return {**super().for_engine(guest_id), "input": self.input.for_engine(guest_id)}


class TableRequest(ToAnAssistant):
    counts_as = "menus"

    thread_id: str | None = Field(None, pattern=f"^{_ID}$")
    language: Language = "en"


class TicketsRequest(ToAnAssistant):
    ids: list[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = Field([], max_length=100)
    language: Language = "en"


class FeedbackRequest(AllowedFields):
    counts_as = "ratings"

    thread_id: str = Field(pattern=f"^{_ID}$")
    message_id: str = Field(max_length=200)
    rating: Literal["up", "down", "none"]


class WelcomeRequest(ToAnAssistant):
    counts_as = "welcomes"

    language: Language = "en"


class QueryOptions(AllowedFields):
    limit: int | None = Field(None, ge=1, le=100)
    offset: int | None = Field(None, ge=0, le=100_000)
    status: str | None = None
    subgraphs: bool | None = None
    wait: bool | None = None
    action: Literal["interrupt", "cancel"] | None = None
    cancel_on_disconnect: bool | None = None
    stream_mode: StreamMode | None = None


THREAD = f"/threads/(?P<thread>{_ID})"
_RUN = f"{THREAD}/runs/(?P<run>{_ID})"
STARTS_A_RUN = f"POST {THREAD}/runs(/stream|/wait)?"

ROUTES: dict[str, type[AllowedFields] | None] = {
    "POST /chat/table": TableRequest,
    "POST /chat/tickets": TicketsRequest,
    "POST /chat/feedback": FeedbackRequest,
    "POST /chat/welcome": WelcomeRequest,
    "POST /threads": NewThread,
    "POST /threads/search": ThreadSearch,
    f"(GET|DELETE) {THREAD}": None,
    f"GET {THREAD}/(state|runs)": None,
    f"POST {THREAD}/history": HistoryRequest,
    STARTS_A_RUN: TurnRequest,
    f"GET {_RUN}(/join|/stream)?": None,
    f"POST {_RUN}/cancel": None,
}

Model = TypeVar("Model", bound=AllowedFields)


def route_of(method: str, path: str) -> tuple[type[AllowedFields] | None, str | None, str | None]:
    """The model of the route's body, and the thread and run that it is about."""
    for pattern, model in ROUTES.items():
        if match := re.fullmatch(pattern, f"{method} {path}"):
            return model, match.groupdict().get("thread"), match.groupdict().get("run")
    raise Refusal("forbidden", "A guest may only talk to a public assistant and read their own threads.")


def check_query(query: QueryParams) -> None:
    for name, value in query.multi_items():
        _validated(QueryOptions, {name: value})


def parsed(model: type[Model], body: bytes) -> Model:
    try:
        sent = from_json(body or b"{}")
    except ValueError:
        raise Refusal("malformed", "The request's body is not JSON.") from None
    return _validated(model, sent)


def too_long() -> Refusal:
    return Refusal("too_long", f"A message may have up to {LONGEST_MESSAGE:,} characters.")


def _validated(model: type[Model], sent: object) -> Model:
    try:
        return model.model_validate(sent)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))[:100] or "body"
        raise Refusal("forbidden", f"A guest can't send this. {field}: {fault['msg']}.") from None
