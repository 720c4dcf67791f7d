"""Serving a page's files. They hold nothing private, so they need no credentials; the API that a page calls does."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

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


def page_routes(page: str, files_at: str, folder: Path, *, is_isolated: bool = False) -> APIRouter:
    """Serves the folder's index.html at /`page`. No other page can reach the window of one that is isolated."""
    router = APIRouter(include_in_schema=False)
    fixed = HEADERS | ({"Cross-Origin-Opener-Policy": "same-origin"} if is_isolated else {})

    @router.get(f"/{page}")
    def index(request: Request) -> Response:
        return static_file("index.html", request)

    @router.get(f"/{page}/")
    def index_with_a_slash(request: Request) -> Response:
        # Relative, like every address in the page, so that it works under a proxy's path prefix.
        return RedirectResponse(f"../{page}?{request.url.query}".removesuffix("?"))

    @router.get(f"/{files_at}/{{name}}")
    def static_file(name: str, request: Request) -> Response:
        content = _files(folder).get(name)
        if content is None:
            raise HTTPException(404)
        headers = {**fixed, "ETag": f'"{sha256(content).hexdigest()[:16]}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, media_type=MEDIA_TYPES[Path(name).suffix], headers=headers)

    return router


@cache
def _files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in MEDIA_TYPES}
