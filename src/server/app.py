"""The `http.app` of langgraph.json. The engine adds its own routes to it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response

from ..settings import settings
from ..tracing import configure_tracing
from . import chat, engine, guests, owner, retention, staff, webhook
from .access import local, quotas, tokens
from .access.gate import Gate
from .access.refusal import Refusal
from .warm_up import warm_up

logger = logging.getLogger(__name__)

SHORTEST_SAFE_KEY = 20


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    receiver = webhook.receiver_of(await asyncio.to_thread(settings))
    await asyncio.gather(asyncio.to_thread(_prepare_access), asyncio.to_thread(warm_up))
    expiry = asyncio.create_task(retention.keep_expiring(engine.own_client(app)))
    delivery = asyncio.create_task(webhook.keep_delivering(receiver))
    try:
        yield
    finally:
        expiry.cancel()
        delivery.cancel()


def _prepare_access() -> None:
    key = settings().api_key
    if key is None and not local.serves_only_this_machine():
        logger.error(local.NEEDS_A_KEY)
    if key and len(key) < SHORTEST_SAFE_KEY:
        logger.warning("HANSANG_API_KEY is short enough to guess. `hansang new-key` makes a strong one.")
    tokens.signing_key()
    quotas.counter()


configure_tracing()
engine.raise_job_limit()
app = FastAPI(title="Hansang", lifespan=lifespan, docs_url=None, redoc_url=None)
app.add_middleware(Gate)
app.include_router(chat.router)
app.include_router(guests.router)
app.include_router(owner.router)
app.include_router(staff.router)


@app.exception_handler(Refusal)
async def refuse(request: Request, refusal: Refusal) -> Response:
    return refusal.response()
