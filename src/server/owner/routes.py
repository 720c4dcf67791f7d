"""All the routes under /owner. The gate lets only the owner reach them, apart from the page's files."""

from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import APIRouter, Depends, Response

from ...errors import HansangError
from ..access.refusal import Refusal
from ..pages import page_routes
from . import documents, menus, orders, questions, tables


async def _for_the_owner(response: Response) -> AsyncIterator[None]:
    """Unlike a guest, the owner is told the cause of a failure."""
    response.headers["Cache-Control"] = "no-store"
    try:
        yield
    except HansangError as error:
        raise Refusal("bad_input", str(error)) from None


api = APIRouter(prefix="/owner", tags=["Owner"], dependencies=[Depends(_for_the_owner)])


@api.get("/key", status_code=204)
async def check_key() -> None:
    """Succeeds if the caller is the owner."""


for tab in (menus, tables, orders, documents, questions):
    api.include_router(tab.router)

router = APIRouter()
router.include_router(page_routes("owner", "owner/static", Path(__file__).parent / "static", is_isolated=True))
router.include_router(api)
