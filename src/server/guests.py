"""The routes that get a guest in, and erase one."""

import logging
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..service import tables
from ..settings import settings
from . import engine, retention
from .access import tokens
from .access.assistants import PublicAssistant, group_name, public_assistants
from .access.callers import OWNER, admitted, no_credentials
from .access.refusal import Refusal

logger = logging.getLogger(__name__)
router = APIRouter(prefix="/guests", tags=["Guests"])


GroupName = Annotated[str, AfterValidator(group_name), Field(min_length=1, max_length=64)]


class AssistantList(BaseModel):
    open: bool = Field(description="The server runs without a key.")
    assistants: list[PublicAssistant]


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    guest_id: str | None = Field(None, min_length=1, max_length=200, pattern=r"^\P{Cc}*$", description="Owner only.")
    groups: list[GroupName] = Field([], max_length=50, description="Owner only, with `guest_id`.")
    renewal: str | None = Field(None, description="From an earlier answer, to stay the same guest.")
    table: str | None = Field(None, max_length=100, description="The code in a table's QR code.")


class Token(BaseModel):
    guest_id: str
    token: str
    expires_at: int = Field(description="Unix time.")
    renewal: str | None = Field(description="Only for a guest whom the owner did not name.")
    table: str | None = Field(description="The name of the table whose code was given.")


@router.get("/assistants")
async def assistants(request: Request, response: Response, only: str | None = None) -> AssistantList:
    """The assistants that any guest may talk to, and those of the groups in the caller's token."""
    current, caller = settings(), admitted.get()
    found = await public_assistants(engine.own_client(request.app), current, caller.groups if caller else ())
    response.headers["Cache-Control"] = "no-store"
    if not found:
        logger.warning("The chat page has nothing to offer. Name the guests' assistants in HANSANG_PUBLIC_ASSISTANTS.")
    return AssistantList(open=current.api_key is None, assistants=[each for each in found if only in (None, each.id)])


@router.post("/token")
async def token(request: Request, response: Response, wanted: TokenRequest | None = None) -> Token:
    """A token for the guest whom the owner names, for a returning anonymous guest, or for a new one."""
    current, wanted, is_owner = settings(), wanted or TokenRequest(), admitted.get() == OWNER
    if wanted.guest_id or wanted.groups:
        if not is_owner:
            raise no_credentials()
        if not wanted.guest_id:
            raise Refusal("bad_input", "A token with groups needs a guest_id.")
        guest_id, renewal = wanted.guest_id, None
    else:
        is_allowed = current.anonymous_guests and await public_assistants(engine.own_client(request.app), current)
        if not (is_owner or is_allowed):
            raise Refusal("no_anonymous_guests", "This server takes only guests who have a token from its owner.")
        guest_id = tokens.claims_of(wanted.renewal, "renewal")["sub"] if wanted.renewal else tokens.new_anonymous_id()
        renewal, _ = tokens.for_guest(
            guest_id, "renewal", max(current.memory_days, current.thread_days) * retention.DAY
        )
    table = await _table(wanted.table) if wanted.table else None
    seconds = current.guest_token_minutes * 60
    access, expires_at = tokens.for_guest(
        guest_id, "access", seconds, groups=wanted.groups, table=table and table.code_id
    )
    response.headers["Cache-Control"] = "no-store"
    return Token(guest_id=guest_id, token=access, expires_at=expires_at, renewal=renewal, table=table and table.name)


async def _table(code: str) -> tables.Table:
    table = await tables.by_code_id(await engine.store(), tables.code_id_of(code))
    if table is None:
        raise Refusal("bad_table_code", "This table's code has been replaced. Scan the one on the table.")
    return table


@router.delete("/{guest_id:path}")
async def erase(guest_id: str, request: Request) -> retention.Deleted:
    """Delete a guest's threads, memory, orders and feedback. Owner only."""
    return await retention.erase(guest_id, engine.own_client(request.app))
