"""The format of a scenario. The published JSON Schema is made from these models, and their docstrings are its help."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    WithJsonSchema,
    model_validator,
)

from ..text.language import Language, normalized
from .menu_rules import known_need

MOST_TURNS = 50
USUAL_TURNS = 8

Item = TypeVar("Item")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _one_or_many(schema: dict[str, Any]) -> None:
    many = schema.copy()
    schema.clear()
    schema.update({key: many.pop(key) for key in ("title", "description") if key in many})
    many.pop("default", None)
    schema["anyOf"] = [many["items"], many]


def _word_from(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _turn_from(value: Any) -> Any:
    return value if isinstance(value, dict | ScriptedTurn) else {"say": value}


def _portion_from(value: Any) -> Any:
    return value if isinstance(value, dict | Portion) else {"quantity": value}


OneOrMany = Annotated[list[Item], Field(max_length=100, json_schema_extra=_one_or_many), BeforeValidator(_listed)]
Text = Annotated[
    str,
    Field(min_length=1, max_length=2000),
    AfterValidator(normalized),
    WithJsonSchema({"type": ["string", "number"], "minLength": 1, "maxLength": 2000}),
]
MessageText = Annotated[
    str,
    Field(max_length=10_000),
    BeforeValidator(_word_from),
    WithJsonSchema({"type": ["string", "number", "boolean"], "maxLength": 10_000}),
]
Option = Annotated[
    str,
    Field(min_length=1, max_length=4000),
    AfterValidator(normalized),
    WithJsonSchema({"type": ["string", "number"], "minLength": 1, "maxLength": 4000}),
]
Amount = Annotated[Decimal, Field(max_digits=15)]
Status = Literal["answered", "not_found", "chat", "off_topic", "clarify", "emergency", "limit"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, coerce_numbers_to_str=True)


class Portion(Strict):
    """A quantity of one dish in an order."""

    quantity: Annotated[int, Field(ge=1)] = 1
    options: OneOrMany[Text] | None = None
    """All its options, such as a size. If not given, any options match."""


Portions = OneOrMany[Annotated[Portion, BeforeValidator(_portion_from, json_schema_input_type=Portion | int)]]


class Expect(Strict):
    """Checks on one reply, made in code. Text and names are compared without regard to case or spacing."""

    status: OneOrMany[Status] = []
    """The answer's status is one of these."""
    language: Language | None = None
    """The reply is written in this language. Dish names, quotes and file names don't count."""
    says: OneOrMany[OneOrMany[Text]] = []
    """The reply contains each of these. An inner list is a choice: any one of its items is enough."""
    never_says: OneOrMany[Text] = []
    """The reply contains none of these."""
    offers: OneOrMany[Text] = []
    """Each of these dishes is offered."""
    offers_at_least: Annotated[int, Field(ge=1)] | None = None
    """At least this many dishes are offered."""
    never_offers: OneOrMany[Text] = []
    """None of these dishes is offered or in the order. Reported as not run if one of them is not on the menu."""
    warns_of: OneOrMany[Text] = []
    """Each of these dishes is named with a warning, and is neither offered nor in the order."""
    suits: OneOrMany[Annotated[str, AfterValidator(known_need)]] = []
    """Allergen ids and diets. Every dish offered or in the order is on the menu, and not marked as conflicting."""
    prices: Annotated[dict[Text, OneOrMany[Amount]], Field(max_length=100)] = {}
    """By dish, the prices that the answer gives and the reply writes in digits."""
    order: Annotated[dict[Text, Annotated[Portions, Field(min_length=1)]], Field(max_length=100)] | None = None
    """The whole order: by dish, a quantity, or `quantity` and `options`, or a list of those. `{}` is an empty order."""
    total: Amount | None = None
    """The order's total is this amount."""
    cites: OneOrMany[OneOrMany[Text]] = []
    """Each of these sources is cited. An inner list is a choice. A file's name is enough, without its path."""
    grounded: Literal[True] | None = None
    """An answer has citations, and each quote is really in the collection, in the file and on the page named."""
    max_model_calls: Annotated[int, Field(ge=0)] | None = None
    """The turn makes no more model calls than this."""
    max_seconds: Annotated[float, Field(gt=0)] | None = None
    """The turn takes no longer than this."""

    @model_validator(mode="after")
    def _nothing_left_empty(self) -> Self:
        # A check with no value would be dropped silently.
        if empty := sorted(self.model_fields_set - dict(self.rules()).keys()):
            raise ValueError(f"`{empty[0]}` is empty")
        return self

    def rules(self) -> Iterator[tuple[str, Any]]:
        """Yield each check that is set, with its expected value."""
        fields = type(self).model_fields
        return ((rule, wanted) for rule, wanted in self if wanted != fields[rule].default)


class ScriptedTurn(Strict):
    """A scripted turn."""

    say: MessageText
    """What the customer says."""
    expect: Expect = Expect()
    """Checks on the reply to it."""


Script = Annotated[
    list[Annotated[ScriptedTurn, BeforeValidator(_turn_from, json_schema_input_type=ScriptedTurn | MessageText)]],
    Field(max_length=MOST_TURNS),
]


class Customer(Strict):
    """The customer that the model plays."""

    name: Text = "Customer"
    language: Language | None = None
    """The language that the model writes in; that of the goal if not given."""
    goal: Text | None = None
    """What the customer wants. With a goal, a model continues the conversation after the scripted turns."""
    manner: Text | None = None
    """How the customer talks."""
    facts: Annotated[OneOrMany[Text], Field(max_length=20)] = []
    """What the customer reveals only when asked."""


class Scenario(Strict):
    """A conversation to hold with an assistant, and what must be true of it."""

    name: Annotated[Text, Field(max_length=200)] = "scenario"
    """Its name in reports; the file's name if not given."""
    description: Text | None = None
    target: Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]
    """The graph under test: Hansang's, or one in the folder's langgraph.json. With --url, an assistant's name or id."""
    input_key: Text | None = None
    """For your own graph: the key of its input that takes the customer's message, if that is not `messages`."""
    output_key: Text | None = None
    """For your own graph: the key of its output that holds the reply. `result.text` is a field inside `result`."""
    input: Annotated[dict[Text, JsonValue], Field(max_length=30)] = {}
    """For your own graph: the rest of its input, sent with every message."""
    context: Annotated[dict[Text, bool | int | float | Option | list[Option] | None], Field(max_length=30)] = {}
    """The target's context, such as collection, menu or persona."""
    customer: Customer = Customer()
    turns: Script = []
    """Scripted turns, said first and word for word."""
    without_model: Script = []
    """Scripted turns that replace the model-driven ones when no model is set."""
    max_turns: Annotated[int, Field(ge=1, le=MOST_TURNS)] | None = None
    """The turn limit. If not given, the script and 8 model-driven turns."""
    always: Expect = Expect()
    """Checks on every reply."""
    eventually: Expect = Expect()
    """Checks that at least one reply must pass, each on its own."""
    judge: Annotated[OneOrMany[Text], Field(max_length=20)] = []
    """Statements about the assistant that a model judges true or false. With no model they are not run."""

    @model_validator(mode="after")
    def _can_be_held(self) -> Self:
        if not self.turns and not self.customer.goal:
            raise ValueError("the customer has nothing to say: give `turns`, or `customer.goal` for a model to pursue")
        if self.without_model and not self.customer.goal:
            raise ValueError("`without_model` stands in for a model that pursues `customer.goal`, and there is no goal")
        scripted = len(self.script(with_model=False))
        if scripted > self.turn_limit:
            raise ValueError(f"`max_turns` is {self.turn_limit}, so not all of the {scripted} scripted turns are said")
        return self

    @property
    def turn_limit(self) -> int:
        usual = len(self.turns) + max(len(self.without_model), USUAL_TURNS)
        return self.max_turns or min(usual, MOST_TURNS)

    def script(self, *, with_model: bool) -> list[ScriptedTurn]:
        return self.turns if with_model else self.turns + self.without_model
