"""A menu that is not published yet. The page holds it, so each request brings it along and nothing is stored."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ValidationError

from ...documents import SUFFIXES
from ...errors import MenuError
from ...menu.allergens import ALLERGENS, label, undeclared
from ...menu.corrections import Correction, corrected
from ...menu.importing import drafting, sheet
from ...menu.importing.review import as_its_sheet
from ...menu.importing.sources import READ_DIRECTLY, sources_in
from ...menu.importing.transcript import menu_parts
from ...menu.model import Frozen, Menu
from ...menu.reading import read_menu
from ...menu.reading.files import OPTIONS_FILE, UnreadableMenu, options_file
from ...menu.reading.menu import NEEDS_A_TIME_ZONE
from ...menu.reading.options import read_options, standards
from ...reasoning.menu_import import transcribe
from ...settings import settings
from ...text.language import Language
from ..access.bodies import body_up_to
from ..access.refusal import Refusal
from .uploads import MB, uploads

router = APIRouter(prefix="/menu-drafts")

MOST_FILES = 20
MOST_BYTES = 20 * MB
"""The limit for an upload, and for a menu as JSON."""

Labels = dict[str, dict[Language, str]]
Body = TypeVar("Body", bound=BaseModel)


class DraftOptions(BaseModel):
    suffixes: list[str]
    has_model: bool
    standards: dict[str, list[str]]
    allergens: dict[str, str | None] = ALLERGENS
    most_files: int = MOST_FILES
    most_megabytes: int = MOST_BYTES // MB


class MenuDraft(BaseModel):
    menu: Menu
    undeclared: dict[int, list[str]]
    """For each dish's index, the allergens that its name or description shows and its allergen list lacks."""
    labels: Labels
    is_imported: bool


class MenuBody(Frozen):
    menu: Menu


class DishChange(MenuBody):
    place: int | None = None
    """None adds a dish."""
    dish: Correction | None
    """None deletes it."""


@router.get("/choices")
def choices() -> DraftOptions:
    """What can be uploaded, and what a dish's allergens can be set to."""
    return DraftOptions(
        suffixes=sorted({*READ_DIRECTLY, *SUFFIXES, Path(OPTIONS_FILE).suffix}),
        has_model=settings().mode == "generative",
        standards={name: sorted(allergens) for name, allergens in standards().items()},
    )


@router.post("/correct")
async def correct(request: Request) -> Response:
    """The draft with one dish changed, added or deleted."""
    change = await parse_body(request, DishChange)
    return await json_response(lambda: draft_of(corrected(change.menu, change.place, change.dish)))


@router.post("/sheet")
async def as_sheet(request: Request) -> Response:
    """The plain sheet, as a workbook."""
    sent = await parse_body(request, MenuBody)
    if not sent.menu.dishes:
        raise MenuError("A menu needs at least one dish.")
    data = await asyncio.to_thread(lambda: sheet.as_xlsx(sheet.rows_of(sent.menu)))
    return Response(data, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})


async def uploaded(request: Request, served: Menu | None, *, with_model: bool) -> Response:
    async with uploads(request, most_files=MOST_FILES, most_bytes=MOST_BYTES) as files:
        paths = [file.path for file in files if not file.path.name.startswith("~$")]
        paths = [path for path in paths if path.name.lower() != OPTIONS_FILE]
        if not paths:
            raise MenuError(f"{', '.join(file.name for file in files)}: no dishes are in it. Add the menu's own file.")
        try:
            menu, is_imported = await _read(paths, with_model=with_model and settings().mode == "generative")
        except UnreadableMenu as error:
            raise MenuError(error.cause) from None
        return await json_response(lambda: draft_of(_with_restaurant(menu, paths, served), is_imported=is_imported))


async def _read(paths: list[Path], *, with_model: bool) -> tuple[Menu, bool]:
    """Read the files as `menu check` does. Import them if it can't, or if it has doubts and a model may help."""
    if all(path.suffix.lower() in READ_DIRECTLY for path in paths):
        try:
            menu = await asyncio.to_thread(read_menu, paths)
            if not (with_model and menu.doubts):
                return menu, False
        except UnreadableMenu:
            if not with_model:
                raise
    sources = await asyncio.to_thread(sources_in, paths)
    if with_model:
        parts = await asyncio.to_thread(menu_parts, sources, with_pictures=True)
        read = list(zip(parts, await transcribe(parts), strict=True))
        draft = await asyncio.to_thread(drafting.from_transcripts, sources, read)
    else:
        draft = await asyncio.to_thread(drafting.without_model, sources)
    return await asyncio.to_thread(as_its_sheet, draft), True


def _with_restaurant(menu: Menu, paths: list[Path], served: Menu | None) -> Menu:
    """A new price list says nothing of the restaurant's name or Wi-Fi, so only a menu.toml replaces those."""
    file = options_file(paths)
    source = served if served and not file else read_options(file)
    changes = {
        "facts": source.facts,
        "timezone": source.timezone,
        "currency": menu.currency or source.currency,
        # The page asks for the time zone itself.
        "problems": tuple(problem for problem in menu.problems if not problem.endswith(NEEDS_A_TIME_ZONE)),
    }
    return menu.model_copy(update=changes)


def draft_of(menu: Menu, *, is_imported: bool = False) -> MenuDraft:
    missing = {place: sorted(found) for place, dish in enumerate(menu.dishes) if (found := undeclared(dish))}
    return MenuDraft(menu=menu, undeclared=missing, labels=labels_of(menu), is_imported=is_imported)


def labels_of(*menus: Menu) -> Labels:
    dishes = [dish for menu in menus for dish in menu.dishes]
    foods = {*ALLERGENS, *(mark.allergen for dish in dishes for mark in dish.marks)}
    foods |= {mark.allergen for dish in dishes for add_on in dish.add_ons for mark in add_on.marks}
    return {food: {"en": label(food, "en"), "ko": label(food, "ko")} for food in foods}


async def parse_body(request: Request, model: type[Body]) -> Body:
    """Parse the body in a thread. FastAPI would parse thousands of dishes on the event loop."""
    too_large = Refusal("too_large", f"A menu may take up to {MOST_BYTES // MB} MB as JSON.")
    body = await body_up_to(request, MOST_BYTES, too_large)
    if b"\\u0000" in body.replace(b"\\\\", b""):
        raise Refusal("bad_input", "A menu can't hold the character U+0000.")  # Nor can Postgres.
    try:
        return await asyncio.to_thread(model.model_validate_json, body)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal("bad_input", f"{'.'.join(map(str, fault['loc'])) or 'The body'}: {fault['msg']}.") from None


async def json_response(make: Callable[[], BaseModel]) -> Response:
    body = await asyncio.to_thread(lambda: make().model_dump_json())
    return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})
