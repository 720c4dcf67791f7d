"""The whole menu, marked for one guest's needs, for the chat page."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from ...menu.allergens import ALLERGENS
from ...menu.guest import Diet, Guest
from ...menu.model import Menu
from ...menu.queries.catalog import catalog_of
from ...reasoning.waiter.context import Service
from ...reasoning.waiter.replies.cards import card, chips
from ...reasoning.waiter.replies.order_card import order_card
from ...text.language import Language
from ...tools.order_review import on_the_menu
from .state import State
from .turn import context_on


def stored_state(thread_values: Mapping[str, Any]) -> State:
    """The part of a thread that the view needs."""
    names = ("guest", "unsaved", "unconfirmed", "has_unnamed", "order", "sent", "choices")
    return State.model_validate({name: thread_values[name] for name in names if name in thread_values})


def table_view(
    menu: Menu, state: State, service: Service, remembered: Guest | None, language: Language
) -> dict[str, Any]:
    """`remembered` is the guest's memory, if they have one. Blocks."""
    guest = state.guest if remembered is None else remembered | state.unsaved
    turn = context_on(catalog_of(menu), state.model_copy(update={"guest": guest, "language": language}), service)
    sections: dict[str, list[dict[str, Any]]] = {}
    for entry in turn.catalog.entries:
        sections.setdefault(entry.category(language), []).append(card(turn, entry, is_recommended=True))
    needs = [*((item, "allergy") for item in ALLERGENS), *((item, "diet") for item in get_args(Diet))]
    return {
        "sections": [{"name": name, "dishes": dishes} for name, dishes in sections.items()],
        "notes": list(menu.notes),
        "chips": chips(turn),
        "order": order_card(replace(turn, order=on_the_menu(turn))),
        "needs": [{"id": item, "kind": kind, "label": turn.say.foods([item])} for item, kind in needs],
    }
