"""All that one turn knows: the menu, the guest's needs, the order and the conversation so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from ...menu.allergens import conflicts
from ...menu.guest import Guest
from ...menu.hours import is_served
from ...menu.order import Order, OrderLine
from ...menu.queries.catalog import Catalog, MenuEntry
from ...service.tickets import UNNAMED, Ticket, TicketKind, TicketState
from ...text.language import Language
from ..history import Exchange
from .commands import Choice, Commands
from .replies.templates import Templates


@dataclass(frozen=True)
class Service:
    """What has passed between this conversation and the staff."""

    table: str | None = None
    """Without one, nothing reaches the staff."""
    tickets: Sequence[Ticket] = ()
    """Oldest first."""
    told: Mapping[str, TicketState | None] = field(default_factory=dict)
    """Each ticket's state at the last reply."""
    other_orders: Sequence[Ticket] = ()
    """The table's open orders from other conversations. They are loaded only when there is a new allergy."""
    other_allergies: tuple[str, ...] = ()
    """Those told on other phones at the table."""
    allergies_told: Sequence[str] = ()
    """Those known at the last reply, which the staff have or the guest was asked to pass on."""
    unannounced: Ticket | None = None
    """An order that was stored after the last reply."""
    next_order: str = ""
    """The id that the next order will have."""

    @property
    def orders(self) -> list[Ticket]:
        """The sent orders that staff have not refused."""
        return [ticket for ticket in self.tickets if ticket.kind == "order" and ticket.state != "refused"]

    @property
    def sent_lines(self) -> list[OrderLine]:
        return [line for order in self.orders for line in order.lines]

    def untold(self, kind: TicketKind) -> list[Ticket]:
        return [ticket for ticket in self.tickets if ticket.kind == kind and not self.told.get(ticket.id)]


@dataclass(frozen=True)
class TurnContext:
    catalog: Catalog
    language: Language
    remembered: Guest = field(default_factory=Guest)
    unconfirmed: Guest = field(default_factory=Guest)
    """Needs that are applied in this conversation and not saved, until the guest confirms them."""
    this_turn: Guest = field(default_factory=Guest)
    """Foods and diets that apply to this request only."""
    order: Order = field(default_factory=Order)
    """What has not been sent."""
    service: Service = field(default_factory=Service)
    has_unnamed_allergy: bool = False
    message: str = ""
    unread: Sequence[str] = ()
    """Earlier messages that no model has seen, such as one whose turn failed."""
    history: Sequence[Exchange] = ()
    subjects: Sequence[MenuEntry] = ()
    """The dishes of the last reply that had any: "that one", "the second"."""
    suggested: Sequence[str] = ()
    last_commands: Commands = ()
    choices: Sequence[Choice] = ()
    is_answering: bool = False
    """The last reply asked the guest to pick one of `choices`."""
    persona: str | None = None
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    @cached_property
    def say(self) -> Templates:
        return Templates(self.language)

    @cached_property
    def needs(self) -> Guest:
        """The needs that hold beyond this turn."""
        return self.remembered | self.unconfirmed

    @cached_property
    def guest(self) -> Guest:
        """All that a dish must suit to be offered now."""
        return self.needs | self.this_turn

    @property
    def allergies(self) -> tuple[str, ...]:
        """The allergies that staff must know of, with one that has not been named yet."""
        return (*self.needs.allergies, UNNAMED) if self.has_unnamed_allergy else self.needs.allergies

    @cached_property
    def late_allergies(self) -> tuple[str, ...]:
        """The new allergies that an order of this table was sent without."""
        orders = [*self.service.orders, *self.service.other_orders]
        new = (item for item in self.allergies if item not in self.service.allergies_told)
        return tuple(item for item in new if any(item not in order.allergies for order in orders))

    def for_whole_table(self) -> "TurnContext":
        """With the other phones' allergies too. An order shows them and warns of them, but they block no dish."""
        return replace(self, unconfirmed=self.unconfirmed | Guest(allergies=self.service.other_allergies))

    def is_available(self, entry: MenuEntry) -> bool:
        return not entry.dish.sold_out and is_served(entry.dish, self.catalog.menu.timezone, self.now)

    def can_offer(self, entry: MenuEntry) -> bool:
        return self.is_available(entry) and not conflicts(entry.dish, self.guest)

    def entries(self, names: Sequence[str]) -> list[MenuEntry]:
        return list(dict.fromkeys(entry for name in names for entry in self.catalog.called(name)))
