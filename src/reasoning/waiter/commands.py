"""The commands that a guest can give the waiter. They come from a tap, a model or the keyless parser.

A dish is given by any of its names on the menu, and a line of the order by its id. A model is not shown the fields
that are marked `SkipJsonSchema`.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from pydantic import AliasChoices, Field, TypeAdapter, ValidationError
from pydantic.json_schema import SkipJsonSchema

from ...menu.model import Frozen
from ...menu.order import MOST_OF_A_DISH, Diner, Name, Names, Quantity, Serving

MOST_COMMANDS = 100
MOST_SKIPPED = 60
"""Dishes in `Find.besides`, which grows each time that a guest asks for more."""
DINERS = get_args(Diner)
CHILDREN = frozenset({"son", "daughter", "child"})

Need = Literal["allergy", "avoid", "diet"]
Aspect = Literal[
    "description", "allergens", "spicy", "calories", "protein", "sodium", "sugar", "fat", "portion", "origin"
]
Budget = Annotated[float, Field(ge=0, le=1e12)] | None


class Item(Serving):
    or_dishes: Names = ()

    @classmethod
    def like(cls, serving: Serving, **changes: object) -> "Item":
        return cls.model_validate({**serving.model_dump(exclude={"id"}), **changes})


class Find(Frozen):
    kind: Literal["find"] = "find"
    terms: Names = ()
    without: Names = ()
    at_least: Budget = None
    at_most: Budget = None
    sort: Literal["cheapest", "dearest"] | None = None
    picks: Names = ()
    besides: Names = ()
    for_child: bool = False
    many: bool = False
    among: SkipJsonSchema[Names] = ()
    hints: SkipJsonSchema[Names] = ()


class ListConflicts(Frozen):
    kind: Literal["list_conflicts"] = "list_conflicts"


class ListSections(Frozen):
    kind: Literal["list_sections"] = "list_sections"


class AskDish(Frozen):
    kind: Literal["ask"] = "ask"
    dishes: Names
    foods: Names = ()
    aspects: Annotated[tuple[Aspect, ...], Field(max_length=10)] = ()


class AskPrice(Frozen):
    kind: Literal["price"] = "price"
    items: Annotated[tuple[Item, ...], Field(max_length=MOST_COMMANDS)]


class Add(Frozen):
    kind: Literal["add"] = "add"
    item: Item


class Set(Frozen):
    kind: Literal["set"] = "set"
    line: int
    quantity: Annotated[int, Field(ge=0, le=MOST_OF_A_DISH)]


class Remove(Frozen):
    kind: Literal["remove"] = "remove"
    line: int
    quantity: Quantity | None = None


class Replace(Frozen):
    kind: Literal["replace"] = "replace"
    line: int
    quantity: Quantity | None = None
    item: Item


class Clear(Frozen):
    kind: Literal["clear"] = "clear"


class ShowOrder(Frozen):
    kind: Literal["show_order"] = "show_order"
    split: Quantity | None = None


class Send(Frozen):
    kind: Literal["send"] = "send"
    no_allergy: SkipJsonSchema[bool] = False
    """The guest has just said that there is none, and need not be asked again."""


class ConfirmSend(Frozen):
    """The guest's yes to a confirmation. No model can give it."""

    kind: Literal["confirm_send"] = "confirm_send"
    check: Name


class CallStaff(Frozen):
    kind: Literal["call_staff"] = "call_staff"


class AskFact(Frozen):
    kind: Literal["fact"] = "fact"
    topic: Name


class NoteNeed(Frozen):
    kind: Literal["note_need"] = "note_need"
    need: Need
    item: Name
    diner: Diner = ""


class WithdrawNeed(Frozen):
    kind: Literal["withdraw_need"] = "withdraw_need"
    need: Need
    item: Name


class Recall(Frozen):
    kind: Literal["recall"] = "recall"


class Forget(Frozen):
    kind: Literal["forget"] = "forget"


class Emergency(Frozen):
    kind: Literal["emergency"] = "emergency"


class EndEmergency(Frozen):
    kind: Literal["end_emergency"] = "end_emergency"


class Chat(Frozen):
    kind: Literal["chat"] = "chat"
    about: Literal["hello", "thanks", "goodbye", "agree", "small_talk", "discomfort", "needs", "off_topic"]


OrderChange = Add | Set | Remove | Replace | Clear
Question = Find | ListConflicts | ListSections | AskDish | AskPrice | ShowOrder | AskFact | Recall
AnyCommand = OrderChange | Question | Send | CallStaff | NoteNeed | WithdrawNeed | Forget | Emergency | Chat
Command = Annotated[AnyCommand | ConfirmSend | EndEmergency, Field(discriminator="kind")]
Commands = tuple[Command, ...]
_SENT = TypeAdapter[Commands](Annotated[Commands, Field(max_length=MOST_COMMANDS)])


def questions_without_fields() -> list[Question]:
    return [question() for question in get_args(Question) if set(question.model_fields) == {"kind"}]


def checked(sent: object) -> Commands:
    try:
        return _SENT.validate_python(sent)
    except ValidationError as error:
        # Pydantic's own message quotes the input, and servers log errors.
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, ("commands", *fault["loc"])))[:100]
        raise ValueError(f"{place} is not valid ({fault['type']}). docs/waiter.md lists the commands.") from None


class Choice(Frozen):
    """A button under a reply."""

    label: str
    commands: Commands
    answer: Literal["yes", "no"] | None = None
    """The word that also picks it."""


def confirmation_in(choices: Iterable[Choice]) -> ConfirmSend | None:
    return next((step for choice in choices for step in choice.commands if isinstance(step, ConfirmSend)), None)


class Plan(Frozen):
    """What a message was understood to ask. With no commands, the waiter asks back."""

    commands: Commands = ()
    interpretations: tuple[Commands, ...] = Field((), validation_alias=AliasChoices("interpretations", "readings"))
    """What it may have meant, for the guest to pick from. Threads of format 2 call these "readings"."""
    unexplained: tuple[str, ...] = ()
    """Allergens that the message names and no command explains."""
    is_a_missed_change: bool = False
    """The message asks for a change to the order that could not be parsed, so the waiter must ask back."""
    lacks_a_total: bool = False
    """The message counts by the person, as "a beer each" does."""
    is_chosen: bool = False
    """The guest picked these commands, by a tap or in words, so they are applied without asking."""
