"""Which menu a turn is about."""

import asyncio

from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from ...errors import MenuError
from ...menu import published
from ...menu.model import Menu
from ...menu.queries.catalog import catalog_of
from ...menu.source import current_menu, sample_menu
from ...service import sold_out
from .context import Context, context_of

_opened: dict[str, tuple[object, Menu]] = {}
"""The edition last read of each published menu."""
_sold_out: dict[str, tuple[Menu, frozenset[str], Menu]] = {}
"""For each restaurant: a menu, the dishes that staff marked, and the menu with those sold out."""


def restaurant_of(context: Context) -> str:
    return context.menu or published.DEFAULT_NAME


async def menu_for(runtime: Runtime[Context]) -> Menu:
    """The context's menu, with what staff have marked as sold out."""
    context, store = context_of(runtime), runtime.store
    if store is None:
        return await menu_named(None, context.menu)
    name = restaurant_of(context)
    # The store makes one trip to the database for reads that come together.
    menu, marked = await asyncio.gather(menu_named(store, context.menu), sold_out.marked(store, name))
    if not marked:
        return menu
    last = _sold_out.get(name)
    if last is None or last[0] is not menu or last[1] != marked:
        last = _sold_out[name] = menu, marked, await asyncio.to_thread(_with_sold_out, menu, marked)
    return last[2]


async def menu_named(store: BaseStore | None, name: str | None) -> Menu:
    """The menu published under that name. With no name, the published default, or else the menu on disk."""
    if name == published.SAMPLE_NAME:
        return await asyncio.to_thread(sample_menu)
    if store is not None and (menu := await _published(store, name or published.DEFAULT_NAME)):
        return menu
    if name:
        raise MenuError(f"No menu is published as {name!r}. Publish one with `hansang menu publish FILE --name NAME`.")
    return await asyncio.to_thread(current_menu)


def _with_sold_out(menu: Menu, marked: frozenset[str]) -> Menu:
    places = {entry.position for entry in catalog_of(menu).entries if entry.key in marked}
    dishes = (
        dish.model_copy(update={"sold_out": True}) if at in places else dish for at, dish in enumerate(menu.dishes)
    )
    return menu.model_copy(update={"dishes": tuple(dishes)})


async def _published(store: BaseStore, name: str) -> Menu | None:
    stamp = await store.aget(published.STAMPS, published.checked_name(name))
    if stamp is None:
        return None
    if name not in _opened or _opened[name][0] != stamp.value.get("edition"):
        contents = await store.aget(published.CONTENTS, name)
        stored = contents.value if contents else {}
        menu = await asyncio.to_thread(published.menu_from, name, stored)
        _opened[name] = (stored.get("edition"), menu)
    return _opened[name][1]
