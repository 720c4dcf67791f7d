"""A ticket as the owner's programs get it, from `GET /owner/orders` and the webhook. It names no guest or thread."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from ..service.tickets import Bill, Ticket, TicketKind, TicketState
from ..text.language import Language

AS_STORED = {"id", "kind", "restaurant", "table", "at", "state", "language", "currency", "has_unnamed_allergy", "note"}


class TicketJson(BaseModel):
    id: str
    kind: TicketKind
    restaurant: str
    table: str
    at: datetime
    state: TicketState
    language: Language = Field(description="The guest's.")
    lines: list[dict[str, Any]] = Field(description="As in `answer.order`.")
    total: str
    total_text: str
    currency: str
    allergies: list[str] = Field(description="Allergen ids, or any other food by its name.")
    has_unnamed_allergy: bool
    diets: list[str]
    avoids: list[str]
    note: str = Field(description="The guest's own words.")


def ticket_json(ticket: Ticket, language: Language | None = None) -> TicketJson:
    """The lines are in the guest's language, unless another is given."""
    bill = ticket.bills.get(language or ticket.language) or ticket.bills.get(ticket.language, Bill())
    return TicketJson(
        **ticket.model_dump(include=AS_STORED),
        **ticket.needs.model_dump(include={"allergies", "diets", "avoids"}),
        **bill.model_dump(mode="json"),
    )
