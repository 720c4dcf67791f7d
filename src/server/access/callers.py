"""Who a request is from."""

from contextvars import ContextVar
from dataclasses import dataclass
from hmac import compare_digest

from starlette.datastructures import Headers

from ...settings import Settings
from . import tokens
from .refusal import Refusal


@dataclass(frozen=True)
class Caller:
    guest_id: str | None
    """`None` for the owner."""


OWNER = Caller(None)

admitted: ContextVar[Caller | None] = ContextVar("admitted", default=None)
"""Whom the gate let through with the current request."""


def identify(headers: Headers, current: Settings) -> Caller | None:
    """With no key set, this is for requests that have passed `check_local`."""
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    offered = [headers.get("x-api-key", ""), bearer.strip() if scheme.lower() == "bearer" else ""]
    # Either may be something else: Studio and the SDK add LangSmith's credentials unasked.
    for credential in offered:
        if credential.startswith(tokens.PREFIX):
            return Caller(tokens.guest_of(credential, "access"))
    if current.api_key is None:
        return OWNER
    key = current.api_key.get_secret_value().encode()
    return OWNER if any(compare_digest(credential.encode("latin-1"), key) for credential in offered) else None


def no_credentials() -> Refusal:
    return Refusal(
        "no_credentials", "Send the owner's key or a guest token, as `Authorization: Bearer` or `x-api-key`."
    )
