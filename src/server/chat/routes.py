"""Serving the page. Its files hold nothing private, so they need no credentials; the API that it calls does."""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from ...errors import HansangError
from ...settings import settings
from .. import engine
from ..access.assistants import may_talk_to
from ..samples import uses_a_sample
from . import table, welcome

# Named here because Windows' registry may call a script text/plain, which browsers refuse to run.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}

# Trusted Types with no policy makes the browser refuse `innerHTML` and its kin, so text can't become markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)

HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)
router.include_router(table.router)
router.include_router(welcome.router)


@router.get("/chat")
def page(request: Request) -> Response:
    return static_file("index.html", request)


@router.get("/chat/")
def page_with_a_slash(request: Request) -> Response:
    # Relative, like every address in the page, so that it works under a proxy's path prefix.
    return RedirectResponse(f"../chat?{request.url.query}".removesuffix("?"))


@router.get("/chat/sample")
async def sample(assistant: str, request: Request) -> dict[str, bool]:
    """Whether a public assistant answers from a sample, which the page then says."""
    client = engine.own_client(request.app)
    # With a broken menu or collection nothing answers, and the turn reports the cause.
    with suppress(HansangError):
        return {"in_use": await may_talk_to(assistant, client, settings()) and await uses_a_sample(assistant, client)}
    return {"in_use": False}


@router.get("/chat/{name}")
def static_file(name: str, request: Request) -> Response:
    content = _files().get(name)
    if content is None:
        raise HTTPException(404)
    headers = {**HEADERS, "ETag": f'"{sha256(content).hexdigest()[:16]}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=MEDIA_TYPES[Path(name).suffix], headers=headers)


@cache
def _files() -> dict[str, bytes]:
    folder = Path(__file__).parent / "static"
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in MEDIA_TYPES}
