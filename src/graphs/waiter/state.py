"""What the waiter takes and keeps. Threads store plain JSON, which a node gets as these types."""

from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from pydantic import BaseModel, BeforeValidator, Field, SkipValidation, model_validator
from typing_extensions import TypedDict

from ...menu.allergens import OtherLanguage
from ...menu.guest import Guest
from ...menu.model import Frozen
from ...menu.order import Order
from ...reasoning.usage import Usage, no_usage
from ...reasoning.waiter.commands import Choice, Command, Commands, Plan
from ...reasoning.waiter.needs import NeedsChange
from ...reasoning.waiter.replies.draft import Draft
from ...reasoning.waiter.safety import Danger
from ...service.tickets import TicketState
from ...text.language import Language
from ..shared.messages import Messages
from ..shared.state import Answer, Update, check_format

FORMAT = 3
"""Format 1 kept the order as a list, which `Order` still reads. Format 2 had no `sent`."""


class Sent(Frozen):
    """What this thread has sent to the staff. The tickets themselves are in the store."""

    seed: str = ""
    """For their ids."""
    orders: int = 0
    tickets: dict[str, TicketState | None] = Field(default_factory=dict)
    """The state that the guest was last told, if any."""
    allergies: tuple[str, ...] = ()
    """The guest's allergies at the last reply."""


class Input(TypedDict, total=False):
    messages: Messages
    commands: Annotated[list[Command], EphemeralValue]
    """What a tap sends. Those of a run that failed are never done by the next."""
    language: Language
    """Of the reply to a tap."""


class State(BaseModel):
    messages: Messages = Field(default_factory=list)
    commands: Annotated[Any, EphemeralValue] = None
    """As they were sent. `listen` checks them, since a thread whose state is not valid could never run again."""
    answer: SkipValidation[Answer | None] = None
    format: int = FORMAT
    language: Annotated[Language, BeforeValidator(lambda given: "ko" if given == "ko" else "en")] = "en"
    turns: int = 0

    guest: Guest = Guest()
    """Where guests have a memory, this is only a copy of it."""
    unsaved: Guest = Guest()
    """The part of `guest` that was told in turns with no memory."""
    unconfirmed: Guest = Guest()
    has_unnamed: bool = False
    """There is an allergy, and we have not been told to what."""
    in_emergency: bool = False
    order: Order = Order()
    sent: Sent = Sent()
    heard: str | None = None
    understood: str | None = None
    """The ids of the last messages that the safety screen, and the model, have processed."""

    # What the next message may refer to.
    subjects: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()
    last_commands: Commands = ()
    choices: tuple[Choice, ...] = ()
    is_answering: bool = False
    asked_which: bool = False
    """The last reply asked which allergies."""

    # For this turn only.
    question: str = ""
    other_language: OtherLanguage | None = None
    tapped: Commands = ()
    plan: Plan = Plan()
    change: NeedsChange = NeedsChange()
    danger: Danger = "none"
    result: Draft = Draft()
    usage: Usage = Field(default_factory=no_usage)

    @model_validator(mode="before")
    @classmethod
    def _of_a_known_format(cls, stored: dict[str, Any]) -> dict[str, Any]:
        check_format(stored, FORMAT)
        return stored


def update(**fields: Any) -> Update:
    """A node's changes, checked against `State` and as the JSON that threads store."""
    return State.model_validate(fields).model_dump(mode="json", include=set(fields))
