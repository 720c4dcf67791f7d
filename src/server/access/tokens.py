"""Guests' and staff's tokens, signed with a key derived from the owner's, so that every instance can check them."""

import hashlib
import re
import secrets
import time
from functools import cache
from typing import Any, Literal

import jwt

from ...settings import settings
from .refusal import Refusal

GUEST_PREFIX, STAFF_PREFIX = "guest1_", "staff1_"
"""They tell a token from a key, and carry the format's version."""

Use = Literal["access", "renewal"]


def new_anonymous_id() -> str:
    return f"anon-{secrets.token_hex(16)}"


def is_anonymous(guest_id: str) -> bool:
    """Any other guest is a member, whom the owner named."""
    return bool(re.fullmatch("anon-[0-9a-f]{32}", guest_id))


def for_guest(guest_id: str, use: Use, seconds: float, **more: object) -> tuple[str, int]:
    """Return a guest's token, and the Unix time at which it expires."""
    expires_at = int(time.time() + seconds)
    claims = {"sub": guest_id, "aud": use, "exp": expires_at, **{name: value for name, value in more.items() if value}}
    return GUEST_PREFIX + jwt.encode(claims, signing_key(), "HS256"), expires_at


def for_staff(restaurant: str, code: str) -> str:
    """Make a staff token. It is valid until the restaurant's staff code is replaced."""
    return STAFF_PREFIX + jwt.encode({"sub": restaurant, "aud": "staff", "jti": code}, signing_key(), "HS256")


def claims_of(token: str, use: Use | Literal["staff"]) -> dict[str, Any]:
    prefix, required = (STAFF_PREFIX, "jti") if use == "staff" else (GUEST_PREFIX, "exp")
    try:
        return jwt.decode(
            token.removeprefix(prefix), signing_key(), ["HS256"], {"require": ["sub", required]}, audience=use
        )
    except (jwt.InvalidTokenError, UnicodeError):
        raise bad_token() from None


def bad_token() -> Refusal:
    return Refusal("bad_token", "This token has expired, was replaced or is not this server's. Get a new one.")


def signing_key() -> bytes:
    """An open server signs with a key that anyone can derive: there, a caller with no token is the owner anyway."""
    key = settings().api_key
    return _derived(key.get_secret_value() if key else "")


@cache
def _derived(owners_key: str) -> bytes:
    # Every guest holds a signature to test guesses against. A slow hash makes each guess expensive.
    return hashlib.scrypt(owners_key.encode(), salt=b"hansang guest tokens", n=2**14, r=8, p=1, dklen=32)
