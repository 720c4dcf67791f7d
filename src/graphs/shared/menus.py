"""Which menu a turn is about."""

import asyncio
from typing import Any

from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from ...errors import MenuError
from ...menu import published
from ...menu.model import Menu
from ...menu.source import current_menu, sample_menu

_opened: dict[str, tuple[object, Menu]] = {}
"""The edition last read of each published menu."""


async def menu_for(runtime: Runtime[Any]) -> Menu:
    """The published menu that the context names; otherwise the published default, or else the menu on disk."""
    name = runtime.context.menu if runtime.context else None
    if name == published.SAMPLE_NAME:
        return await asyncio.to_thread(sample_menu)
    if runtime.store is not None and (menu := await _published(runtime.store, name or published.DEFAULT_NAME)):
        return menu
    if name:
        raise MenuError(f"No menu is published as {name!r}. Publish one with `hansang menu publish FILE --name NAME`.")
    return await asyncio.to_thread(current_menu)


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
