"""The Menu tab, and the `menu` commands: publishing a menu, rolling it back and removing it."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from langgraph.store.base import BaseStore
from pydantic import BaseModel

from ...errors import FormatError, MenuError
from ...menu import published
from ...menu.changes import Changes, changes_between
from ...menu.importing.review import without_remarks
from ...menu.model import Frozen, Menu
from ...service import editions
from ...service.editions import Edition, StoredMenu
from .. import engine
from ..access.assistants import Audience
from ..access.refusal import Refusal
from ..locks import exclusive
from . import menu_assistants, menu_drafts
from .menu_drafts import Labels, draft_of, json_response, labels_of, parse_body

router = APIRouter()


async def _name(name: str) -> str:
    return published.checked_name(name)


MenuName = Annotated[str, Depends(_name)]


class MenuState(BaseModel):
    name: str
    served: Edition | None
    previous: Edition | None
    """The edition that a rollback restores by default."""
    editions: tuple[Edition, ...]
    link: str | None
    """Relative to the server's address. None until the menu has its assistant."""
    audience: Audience | None


class Publication(Frozen):
    menu: Menu | None = None
    edition: str | None = None
    """The edition to roll back to, given in place of `menu`."""
    replaces: str | None = None
    """The edition that the sender believes is being served, if any."""
    public: bool = False


class Preview(BaseModel):
    restaurant: MenuState
    dishes: int
    changes: Changes | None
    """None if no menu is served, or if the served one can't be opened."""
    labels: Labels


@router.get("/menus")
async def list_menus(request: Request) -> list[MenuState]:
    return [await restaurant(name, request) for name in await editions.names(await engine.store())]


@router.get("/menus/{name}")
async def restaurant(name: MenuName, request: Request) -> MenuState:
    """Describe a menu. A name that was never published has no editions."""
    history = await editions.history_of(await engine.store(), name)
    audience = await menu_assistants.audience_of(engine.own_client(request.app), name)
    return MenuState(
        name=name,
        served=history.served,
        previous=history.previous,
        editions=history.editions,
        link=audience and f"chat?assistant={published.assistant_id(name)}",
        audience=audience,
    )


@router.get("/menus/{name}/editions/{edition}")
async def open_edition(name: MenuName, edition: str) -> Response:
    """Open an edition as a draft that can be corrected."""
    _, menu = await _load_edition(await engine.store(), name, edition)
    return await json_response(lambda: draft_of(menu))


@router.post("/menus/{name}/read")
async def read_upload(name: MenuName, request: Request, model: bool = False) -> Response:
    """The uploaded files as a draft. Nothing is stored. With `model`, the chat model may be sent them."""
    store = await engine.store()
    served = await _served_menu(store, name, (await editions.history_of(store, name)).served)
    return await menu_drafts.uploaded(request, served, with_model=model)


@router.post("/menus/{name}/preview")
async def preview(name: MenuName, request: Request) -> Preview:
    """Show what a PUT with the same body would replace and change."""
    store, wanted = await engine.store(), await parse_body(request, Publication)
    _, menu = await _menu_to_publish(store, name, wanted)
    state = await restaurant(name, request)
    old = await _served_menu(store, name, state.served)
    changes = await asyncio.to_thread(changes_between, old, menu) if old else None
    labels = await asyncio.to_thread(labels_of, menu, old or menu)
    return Preview(restaurant=state, dishes=len(menu.dishes), changes=changes, labels=labels)


@router.put("/menus/{name}")
async def publish(name: MenuName, request: Request) -> MenuState:
    """Serve a menu or an earlier edition from the next turn, and create its assistant."""
    store, wanted = await engine.store(), await parse_body(request, Publication)
    contents, menu = await _menu_to_publish(store, name, wanted)
    async with exclusive("menu", name):
        await _check_unchanged(store, name, wanted.replaces)
        await editions.publish(store, name, contents, is_rollback=wanted.menu is None)
        title = next(iter(menu.facts.get("name", {}).values()), "" if name == published.DEFAULT_NAME else name)
        await menu_assistants.serve(engine.own_client(request.app), name, title, public=wanted.public)
    return await restaurant(name, request)


@router.delete("/menus/{name}")
async def remove(name: MenuName, replaces: str, request: Request) -> MenuState:
    """Remove a menu and close its assistants. A rollback undoes both."""
    store = await engine.store()
    async with exclusive("menu", name):
        await _check_unchanged(store, name, replaces)
        await menu_assistants.close(engine.own_client(request.app), name)
        await editions.remove(store, name)
    return await restaurant(name, request)


router.include_router(menu_drafts.router)


async def _check_unchanged(store: BaseStore, name: str, expected: str | None) -> None:
    served = (await editions.history_of(store, name)).served
    if (served.id if served else None) != expected:
        raise Refusal("conflict", f"The menu {name!r} is not at the edition that this replaces. Look at it again.")


async def _menu_to_publish(store: BaseStore, name: str, wanted: Publication) -> tuple[StoredMenu, Menu]:
    match wanted:
        case Publication(menu=None, edition=str(edition)):
            return await _load_edition(store, name, edition)
        case Publication(menu=Menu(dishes=()), edition=None):
            raise MenuError("A menu needs at least one dish.")
        case Publication(menu=Menu() as menu, edition=None):
            contents = await asyncio.to_thread(lambda: published.contents_of(without_remarks(menu)))
            return contents, await asyncio.to_thread(published.menu_from, name, contents)
    raise MenuError("Send either `menu` or `edition`.")


async def _load_edition(store: BaseStore, name: str, edition: str) -> tuple[StoredMenu, Menu]:
    if not (contents := await editions.contents_of(store, name, edition)):
        raise Refusal("not_found", f"The menu {name!r} has no such edition.")
    return contents, await asyncio.to_thread(_menu_in, name, contents)


def _menu_in(name: str, contents: StoredMenu) -> Menu:
    return without_remarks(published.menu_from(name, contents))


async def _served_menu(store: BaseStore, name: str, served: Edition | None) -> Menu | None:
    if served:
        # One that is damaged, or of a later release, can still be replaced.
        with suppress(MenuError, FormatError):
            contents = await editions.contents_of(store, name, served.id)
            return await asyncio.to_thread(_menu_in, name, contents)
    return None
