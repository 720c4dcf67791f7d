"""Guests' tokens: signed with a key derived from the owner's, so every instance can check them and none stores any."""

import hashlib
import re
import secrets
import time
from functools import cache
from typing import Literal

import jwt

from ...settings import settings
from .refusal import Refusal

PREFIX = "guest1_"
"""Tells a token from a key, and carries the format's version."""

Use = Literal["access", "renewal"]


def new_anonymous_id() -> str:
    return f"anon-{secrets.token_hex(16)}"


def is_anonymous(guest_id: str) -> bool:
    """Any other guest is a member, whom the owner named."""
    return bool(re.fullmatch("anon-[0-9a-f]{32}", guest_id))


def issue(guest_id: str, use: Use, seconds: float) -> tuple[str, int]:
    """The token, and the Unix time at which it expires."""
    expires_at = int(time.time() + seconds)
    return PREFIX + jwt.encode({"sub": guest_id, "aud": use, "exp": expires_at}, signing_key(), "HS256"), expires_at


def guest_of(token: str, use: Use) -> str:
    try:
        required = {"require": ["sub", "exp"]}
        claims = jwt.decode(token.removeprefix(PREFIX), signing_key(), ["HS256"], required, audience=use)  # type: ignore[arg-type]
    except (jwt.InvalidTokenError, UnicodeError):
        raise Refusal("bad_token", "This guest token has expired or is not this server's. Get a new one.") from None
    return str(claims["sub"])


def signing_key() -> bytes:
    """An open server signs with a key that anyone can derive: there, a caller with no token is the owner anyway."""
    key = settings().api_key
    return _derived(key.get_secret_value() if key else "")


@cache
def _derived(owners_key: str) -> bytes:
    # Every guest holds a signature to test guesses against. A slow hash makes each guess dear.
    return hashlib.scrypt(owners_key.encode(), salt=b"hansang guest tokens", n=2**14, r=8, p=1, dklen=32)
