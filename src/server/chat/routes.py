"""The chat page's files, and the routes that it calls beside the engine's."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Request

from ...errors import HansangError
from ...settings import settings
from .. import engine
from ..access.assistants import may_talk_to
from ..pages import page_routes
from ..samples import uses_a_sample
from . import feedback, table, tickets, welcome

router = APIRouter(include_in_schema=False)


@router.get("/chat/sample")
async def sample(assistant: str, request: Request) -> dict[str, bool]:
    """Whether a public assistant answers from a sample, which the page then says."""
    client = engine.own_client(request.app)
    # With a broken menu or collection nothing answers, and the turn reports the cause.
    with suppress(HansangError):
        return {"in_use": await may_talk_to(assistant, client, settings()) and await uses_a_sample(assistant, client)}
    return {"in_use": False}


router.include_router(feedback.router)
router.include_router(table.router)
router.include_router(tickets.router)
router.include_router(welcome.router)
router.include_router(page_routes("chat", "chat", Path(__file__).parent / "static"))
