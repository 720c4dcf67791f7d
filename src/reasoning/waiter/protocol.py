"""What the waiter asks of a reasoner, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

from ...language import Language
from ...menu.guest import Guest
from ...menu.model import Frozen
from ...menu.queries.catalog import Catalog, Entry
from ...menu.queries.choosing import Wish
from ..history import Exchange

Intent = Literal[
    "recommend", "avoid", "check", "describe", "price", "total", "order", "overview", "restaurant",
    "tell", "recall", "forget", "emergency", "hello", "thanks", "goodbye", "agree", "chat", "unclear", "off_topic",
]  # fmt: skip
ABOUT_DISHES = ("check", "describe", "price", "total", "order")


class Item(Frozen):
    """One thing that the guest named."""

    keys: tuple[str, ...]
    """The dishes that it could be."""
    quantity: int = 1
    size: tuple[str, ...] = ()
    """The words around it, in case it has several prices."""


class Request(Frozen):
    """What the guest wants of this turn. The next turn's follow-up builds on it."""

    intent: Intent
    items: tuple[Item, ...] = ()
    wish: Wish = Wish()
    unknown_dish: bool = False
    """The guest also named something that isn't on the menu."""
    foods: tuple[str, ...] = ()
    """Asked whether a dish has these in it."""
    aspects: tuple[str, ...] = ()
    """Asked about a dish: "spicy", "allergens", "calories"."""
    topics: tuple[str, ...] = ()
    """Asked about the restaurant: "wifi", "hours"."""


class Draft(Frozen):
    """A reply made from templates. A model may replace its `lead`, and nothing else."""

    status: Literal["answered", "not_found", "chat", "off_topic", "clarify"] = "answered"
    before: tuple[str, ...] = ()
    lead: str = ""
    lines: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    question: str
    dishes: tuple[dict[str, Any], ...] = ()
    subjects: tuple[str, ...] = ()
    """Keys of the dishes that "that one" will mean next turn."""
    open_to_wording: bool = False

    def text(self, lead: str) -> str:
        question = "" if self.status == "chat" and lead.endswith("?") else self.question
        opening, closing = (" ".join(filter(None, parts)) for parts in ([*self.before, lead], [*self.after, question]))
        listed = "".join(f"\n- {line}" for line in self.lines)
        return f"{opening}{listed}\n\n{closing}" if listed else f"{opening} {closing}".strip()


@dataclass(frozen=True)
class Visit:
    """This turn's message, and all that surrounds it. A reasoner is made from one."""

    message: str
    language: Language
    catalog: Catalog
    remembered: Guest
    this_turn: Guest
    """Ruled out for this request alone."""
    rest: str
    """The message less what it declares."""
    declared: bool = False
    """The message told us, or took back, an allergy or a preference."""
    unread: Sequence[str] = ()
    """Earlier messages that no reasoner has seen, such as one whose turn failed."""
    history: Sequence[Exchange] = ()
    previous: Request | None = None
    subjects: Sequence[Entry] = ()
    order: Sequence[Item] = ()
    """What the guest has said that they will have."""
    clarifying: bool = False
    """The last reply asked the guest which allergy, dish or size they meant."""
    persona: str | None = None

    @cached_property
    def guest(self) -> Guest:
        return self.remembered | self.this_turn


@dataclass(frozen=True)
class Understood:
    request: Request
    needs: Guest
    """Found besides what the word tables heard. They can only add."""
    unnamed_allergy: bool = False


class WaiterReasoner(Protocol):
    async def understand(self) -> Understood: ...

    async def word(self, draft: Draft) -> str:
        """The reply's lead, already checked."""
