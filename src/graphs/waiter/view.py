"""The whole menu as one table sees it, for a page that lets guests tap."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from ...language import Language
from ...menu.allergens import ALLERGENS
from ...menu.guest import Diet, Guest
from ...menu.model import Menu
from ...menu.queries.catalog import catalog_of
from ...reasoning.waiter.context import TurnContext
from ...reasoning.waiter.replies.cards import card, chips, order_card
from ...tools.order_review import on_the_menu
from .state import State


async def table_view(
    menu: Menu, thread_values: Mapping[str, Any], remembered: Guest | None, language: Language
) -> dict[str, Any]:
    """`remembered` is the guest's memory, if they have one."""
    kept = {name: thread_values[name] for name in ("guest", "unsaved", "unconfirmed", "order") if name in thread_values}
    return await asyncio.to_thread(_view, menu, State.model_validate(kept), remembered, language)


def _view(menu: Menu, state: State, remembered: Guest | None, language: Language) -> dict[str, Any]:
    guest = state.guest if remembered is None else remembered | state.unsaved
    turn = TurnContext(catalog_of(menu), language, guest, state.unconfirmed, order=state.order)
    sections: dict[str, list[dict[str, Any]]] = {}
    for entry in turn.catalog.entries:
        sections.setdefault(entry.category(language), []).append(card(turn, entry, put_forward=True))
    needs = [*((item, "allergy") for item in ALLERGENS), *((item, "diet") for item in get_args(Diet))]
    return {
        "sections": [{"name": name, "dishes": dishes} for name, dishes in sections.items()],
        "notes": list(menu.notes),
        "chips": chips(turn),
        "order": order_card(replace(turn, order=on_the_menu(turn))),
        "needs": [{"id": item, "kind": kind, "label": turn.say.foods([item])} for item, kind in needs],
    }
