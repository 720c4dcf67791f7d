"""With no key, only `langgraph dev` on loopback answers, and only to its own machine's programs and to Studio."""

import os
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from ...settings import Settings
from .. import engine
from ..addresses import is_loopback
from .refusal import Refusal

STUDIO = tuple(f"https://{region}smith.langchain.com" for region in ("", "eu.", "apac.", "aws.", "azure."))
ADDED_BY_PROXIES = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "cf-connecting-ip")

NEEDS_A_KEY = (
    "This server refuses every caller until HANSANG_API_KEY is set. "
    "Only `langgraph dev`, called directly on loopback, runs without one. `hansang new-key` makes a key."
)


def serves_only_this_machine() -> bool:
    """`langgraph dev` puts the address that it binds, or its tunnel's, in this variable."""
    return engine.is_development() and _names_loopback(os.environ.get("LANGGRAPH_API_URL", ""))


def check_local(request: HTTPConnection, current: Settings) -> None:
    headers = request.headers
    host = headers.get("host", "")
    is_direct = (
        request.client is not None
        and is_loopback(request.client.host)
        # A site that points its own name at 127.0.0.1 counts as same-origin, but still sends that name.
        and _names_loopback(f"//{host}")
        and not any(name in headers for name in ADDED_BY_PROXIES)
    )
    if not (serves_only_this_machine() and is_direct):
        raise Refusal("no_key", NEEDS_A_KEY)

    if origin := headers.get("origin"):
        allowed = (f"http://{host}", f"https://{host}", *STUDIO, *current.allowed_origins)
        is_allowed = origin in (name.rstrip("/").lower() for name in allowed)
    else:
        # Browsers send no origin for an image, a script or a link, but they do say where it came from.
        is_allowed = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if not is_allowed:
        raise Refusal("other_site", "Other sites can't call this server. List yours in HANSANG_ALLOWED_ORIGINS.")


def _names_loopback(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname)
    except ValueError:
        return False
