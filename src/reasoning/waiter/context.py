"""What a turn knows, for understanding and for the tools."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from ...language import Language
from ...menu.allergens import conflicts
from ...menu.guest import Guest
from ...menu.options import is_served
from ...menu.order import Order
from ...menu.queries.catalog import Catalog, Entry
from ..history import Exchange
from .commands import Choice, Commands
from .replies.templates import Templates


@dataclass(frozen=True)
class TurnContext:
    catalog: Catalog
    language: Language
    remembered: Guest = field(default_factory=Guest)
    unconfirmed: Guest = field(default_factory=Guest)
    """Needs that are applied in this conversation and not saved, until the guest confirms them."""
    this_turn: Guest = field(default_factory=Guest)
    """Ruled out for this request alone."""
    order: Order = field(default_factory=Order)
    message: str = ""
    unread: Sequence[str] = ()
    """Earlier messages that no model has seen, such as one whose turn failed."""
    history: Sequence[Exchange] = ()
    subjects: Sequence[Entry] = ()
    """The dishes of the last reply that had any: "that one", "the second"."""
    suggested: Sequence[str] = ()
    last_commands: Commands = ()
    choices: Sequence[Choice] = ()
    is_answering: bool = False
    """The last reply asked the guest to pick one of those."""
    persona: str | None = None
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @cached_property
    def say(self) -> Templates:
        return Templates(self.language)

    @cached_property
    def needs(self) -> Guest:
        """Those that last."""
        return self.remembered | self.unconfirmed

    @cached_property
    def guest(self) -> Guest:
        """All that a dish must suit to be offered now."""
        return self.needs | self.this_turn

    def is_available(self, entry: Entry) -> bool:
        return not entry.dish.sold_out and is_served(entry.dish, self.catalog.menu.timezone, self.now)

    def can_offer(self, entry: Entry) -> bool:
        return self.is_available(entry) and not conflicts(entry.dish, self.guest)

    def entries(self, names: Sequence[str]) -> list[Entry]:
        return list(dict.fromkeys(entry for name in names for entry in self.catalog.called(name)))
