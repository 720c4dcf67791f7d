"""The routes that get a guest in, and erase one."""

import logging

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from ..settings import settings
from . import engine, retention
from .access import tokens
from .access.assistants import PublicAssistant, public_assistants
from .access.callers import OWNER, admitted, no_credentials
from .access.refusal import Refusal

logger = logging.getLogger(__name__)
router = APIRouter(prefix="/guests", tags=["Guests"])


class Offer(BaseModel):
    open: bool = Field(description="The server runs without a key.")
    assistants: list[PublicAssistant]


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    guest_id: str | None = Field(None, min_length=1, max_length=200, pattern=r"^\P{Cc}*$", description="Owner only.")
    renewal: str | None = Field(None, description="From an earlier answer, to stay the same guest.")


class Token(BaseModel):
    guest_id: str
    token: str
    expires_at: int = Field(description="Unix time.")
    renewal: str | None = Field(description="Only for a guest whom the owner did not name.")


@router.get("/assistants")
async def assistants(request: Request) -> Offer:
    """The assistants that guests may talk to."""
    current = settings()
    found = await public_assistants(engine.own_client(request.app), current)
    if not found:
        logger.warning("The chat page has nothing to offer. Name the guests' assistants in HANSANG_PUBLIC_ASSISTANTS.")
    return Offer(open=current.api_key is None, assistants=found)


@router.post("/token")
async def token(request: Request, response: Response, wanted: TokenRequest | None = None) -> Token:
    """A token for the guest whom the owner names, for a returning anonymous guest, or for a new one."""
    current, wanted, is_owner = settings(), wanted or TokenRequest(), admitted.get() == OWNER
    if wanted.guest_id:
        if not is_owner:
            raise no_credentials()
        guest_id, renewal = wanted.guest_id, None
    else:
        is_welcome = current.anonymous_guests and await public_assistants(engine.own_client(request.app), current)
        if not (is_owner or is_welcome):
            raise Refusal("no_anonymous_guests", "This server takes only guests who have a token from its owner.")
        guest_id = tokens.guest_of(wanted.renewal, "renewal") if wanted.renewal else tokens.new_anonymous_id()
        renewal, _ = tokens.issue(guest_id, "renewal", max(current.memory_days, current.thread_days) * retention.DAY)
    access, expires_at = tokens.issue(guest_id, "access", current.guest_token_minutes * 60)
    response.headers["Cache-Control"] = "no-store"
    return Token(guest_id=guest_id, token=access, expires_at=expires_at, renewal=renewal)


@router.delete("/{guest_id:path}")
async def erase(guest_id: str, request: Request) -> retention.Deleted:
    """Delete a guest's threads and memory. Owner only."""
    return await retention.erase(guest_id, engine.own_client(request.app))
