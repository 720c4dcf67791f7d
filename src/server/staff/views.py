"""Tickets and dishes as staff see them: in both languages, and with no guest's id or thread."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from ...menu.allergens import label
from ...menu.queries.catalog import Catalog
from ...service.tickets import OPEN, Ticket, TicketKind, TicketState
from ...text.language import Language
from ..ticket_json import ticket_json

LANGUAGES: tuple[Language, ...] = get_args(Language)
BY_URGENCY: tuple[TicketKind, ...] = ("emergency", "allergy", "call", "order")

NeedKind = Literal["allergies", "diets", "avoids"]
Words = dict[Language, str]


class NeedView(BaseModel):
    id: str
    kind: NeedKind
    label: Words
    whose: list[str] = Field(description="Such as `son`. Empty if the guest named nobody.")
    is_late: bool = Field(description="It was told after this order was sent.")


class TicketView(BaseModel):
    id: str
    kind: TicketKind
    table: str
    at: datetime
    state: TicketState
    received: bool
    note: str
    needs: list[NeedView]
    has_unnamed_allergy: bool
    lines: dict[Language, list[dict[str, Any]]]
    total_text: Words


class DishView(BaseModel):
    key: str
    name: Words
    aliases: list[str]
    section: Words
    sold_out: bool
    sold_out_in_menu: bool = Field(description="The menu itself says so, and staff can't change that.")


def ticket_views(queued: Sequence[Ticket]) -> list[TicketView]:
    """An order shows the allergies told after it too, since their own tickets may be closed before it is cooked."""
    allergies = [ticket for ticket in queued if ticket.kind == "allergy"]
    return [
        _ticket_view(ticket, [allergy for allergy in allergies if allergy.is_late_allergy_for(ticket)])
        for ticket in sorted(queued, key=lambda ticket: BY_URGENCY.index(ticket.kind))
        if ticket.state in OPEN
    ]


def _ticket_view(ticket: Ticket, later: Sequence[Ticket]) -> TicketView:
    needs = ticket.needs
    for allergy in later:
        needs |= allergy.needs
    return TicketView(
        **ticket.model_dump(include={"id", "kind", "table", "at", "state", "note"}),
        received=ticket.received,
        needs=[
            NeedView(
                id=item,
                kind=kind,
                label={language: label(item, language).replace("_", " ") for language in LANGUAGES},
                whose=[person for held, person in needs.whose if held == item],
                is_late=item not in getattr(ticket.needs, kind),
            )
            for kind in get_args(NeedKind)
            for item in getattr(needs, kind)
        ],
        has_unnamed_allergy=any(each.has_unnamed_allergy for each in (ticket, *later)),
        lines={language: _lines(ticket, later, language) for language in LANGUAGES},
        total_text={language: ticket_json(ticket, language).total_text for language in LANGUAGES},
    )


def _lines(ticket: Ticket, later: Sequence[Ticket], language: Language) -> list[dict[str, Any]]:
    conflicting = [line for allergy in later for line in ticket_json(allergy, language).lines]

    def warnings(line: dict[str, Any]) -> list[dict[str, Any]]:
        same = (other for other in conflicting if (other["dish"], other["options"]) == (line["dish"], line["options"]))
        return list({warning["text"]: warning for each in (line, *same) for warning in each["warnings"]}.values())

    return [{**line, "warnings": warnings(line)} for line in ticket_json(ticket, language).lines]


def dish_views(catalog: Catalog, marked: Collection[str]) -> list[DishView]:
    return [
        DishView(
            key=entry.key,
            name={language: entry.name(language) for language in LANGUAGES},
            aliases=[entry.dish.name, *entry.dish.aliases],
            section={language: entry.category(language) for language in LANGUAGES},
            sold_out=entry.dish.sold_out or entry.key in marked,
            sold_out_in_menu=entry.dish.sold_out,
        )
        for entry in catalog.entries
    ]
