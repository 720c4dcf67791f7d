"""A tool's result: a reply made from templates, and what it changes."""

from collections.abc import Iterable, Sequence
from typing import Literal

from ....menu.model import Frozen
from ....menu.order import Order
from ....menu.queries.catalog import MenuEntry
from ..commands import Choice

MOST_DISHES = 12
"""In one list of a reply."""

Status = Literal["answered", "not_found", "chat", "off_topic", "clarify"]


class Draft(Frozen):
    status: Status = "answered"
    text: str = ""
    question: str = ""
    choices: tuple[Choice, ...] = ()
    asks: bool = False
    """The question needs an answer, so its choices are written out too."""
    offered: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    """Keys of the dishes that it recommends, and of the others that it mentions."""
    order: Order | None = None
    """The new order, if it changed."""
    translated: str = ""
    """Its allergy warnings, in the guest's language if that is not Korean or English."""
    open_to_wording: str = ""
    """The part of the text that a model may replace."""


def keys_of(entries: Iterable[MenuEntry]) -> tuple[str, ...]:
    return tuple(entry.key for entry in entries)


def asking(text: str, question: str, choices: Iterable[Choice] = (), named: Iterable[MenuEntry] = ()) -> Draft:
    return Draft(
        status="clarify", text=text, question=question, choices=tuple(choices), asks=True, named=keys_of(named)
    )


def merged(drafts: Sequence[Draft]) -> Draft:
    """One reply from several. It ends with the last question that needs an answer, or else with the last."""
    if len(drafts) == 1:
        return drafts[0]
    last = next((draft for draft in reversed(drafts) if draft.asks), drafts[-1])
    order = next((draft.order for draft in reversed(drafts) if draft.order), None)
    statuses: list[Status] = [draft.status for draft in drafts if draft.status != "chat"] or ["chat"]
    status = "answered" if order or "answered" in statuses else statuses[0]
    return Draft(
        status="clarify" if last.status == "clarify" and order is None else status,
        text="\n\n".join(dict.fromkeys(draft.text.strip() for draft in drafts if draft.text)) + "\n\n",
        question=last.question,
        choices=last.choices,
        asks=last.asks,
        offered=tuple(dict.fromkeys(key for draft in drafts for key in draft.offered)),
        named=tuple(key for draft in drafts for key in draft.named),
        order=order,
    )
