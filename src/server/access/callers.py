"""Who a request is from."""

from contextvars import ContextVar
from dataclasses import dataclass
from hmac import compare_digest
from typing import Literal

from starlette.datastructures import Headers

from ...service import tables
from ...settings import Settings
from .. import engine
from . import tokens
from .refusal import Refusal


@dataclass(frozen=True)
class Caller:
    role: Literal["owner", "guest", "staff"]
    guest_id: str | None = None
    groups: frozenset[str] = frozenset()
    table: str | None = None
    """The id of the table's code that a guest came by."""
    restaurant: str | None = None
    """The restaurant that a staff token is for."""


OWNER = Caller("owner")

admitted: ContextVar[Caller | None] = ContextVar("admitted", default=None)
"""The caller that the gate admitted for the current request."""


async def identify(headers: Headers, current: Settings) -> Caller | None:
    """Identify the caller. With no key set, the request must have passed `check_local` first."""
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    offered = [headers.get("x-api-key", ""), bearer.strip() if scheme.lower() == "bearer" else ""]
    # Either may be something else: Studio and the SDK add LangSmith's credentials unasked.
    for credential in offered:
        if credential.startswith(tokens.GUEST_PREFIX):
            claims = tokens.claims_of(credential, "access")
            return Caller("guest", claims["sub"], frozenset(claims.get("groups", ())), claims.get("table"))
        if credential.startswith(tokens.STAFF_PREFIX):
            return await _staff(credential)
    if current.api_key is None:
        return OWNER
    key = current.api_key.get_secret_value().encode()
    return OWNER if any(compare_digest(credential.encode("latin-1"), key) for credential in offered) else None


async def _staff(token: str) -> Caller:
    claims = tokens.claims_of(token, "staff")
    if claims["jti"] != await tables.staff_code(await engine.store(), claims["sub"]):
        raise tokens.bad_token()
    return Caller("staff", restaurant=claims["sub"])


def no_credentials() -> Refusal:
    return Refusal(
        "no_credentials", "Send the owner's key or a guest token, as `Authorization: Bearer` or `x-api-key`."
    )
