"""How a command with `--url` reaches a server, sending only the key that is meant for it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from ..errors import HansangError, SettingsError
from ..server.addresses import is_loopback

if TYPE_CHECKING:
    import httpx
    from langgraph_sdk.client import LangGraphClient


class RefusedError(HansangError):
    """The server refused a request. The message is the server's own."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


def call(url: str, method: str, path: str, **request: Any) -> Any:
    """Send one request to a route of Hansang's, and return the answer's JSON."""

    async def send() -> "httpx.Response":
        async with client_for(url) as client:
            return await client.http.client.request(method, path, **request)

    with explained(url):
        return json_of(asyncio.run(send()))


def json_of(response: "httpx.Response") -> Any:
    """Return the answer's JSON, or None if it has no content. Call it inside `explained`."""
    # For a 401, `explained` says which setting holds the key.
    if response.is_error and response.status_code != 401 and response.text.startswith('{"code":'):
        refusal = response.json()
        raise RefusedError(refusal["code"], refusal["detail"])
    if response.status_code == 204:
        return None
    if response.status_code != 404:
        with suppress(ValueError):  # Not JSON.
            return response.raise_for_status().json()
    raise SettingsError(f"{response.url} is not a route of Hansang. Check the address, or upgrade the server.")


def path_segment(name: str) -> str:
    # A segment of dots would be resolved away before it was sent.
    return quote(name, safe="").replace(".", "%2E")


def client_for(url: str) -> "LangGraphClient":
    from langgraph_sdk import get_client

    # Unless it is given a key or None, the SDK sends the LangSmith key.
    return get_client(url=url.rstrip("/"), api_key=key_for(url))


def key_for(url: str) -> str | None:
    """HANSANG_REMOTE_KEY for HANSANG_REMOTE_URL, HANSANG_API_KEY for this machine, and nothing for any other."""
    from ..settings import settings

    current = settings()
    scheme, host, *_ = server = _server_at(url)
    if current.remote_key and current.remote_url and server == _server_at(current.remote_url):
        if scheme == "http" and not is_loopback(host):
            raise SettingsError(f"HANSANG_REMOTE_KEY would travel to {host} unencrypted. Use an https:// address.")
        return current.remote_key.get_secret_value()
    return current.api_key.get_secret_value() if current.api_key and is_loopback(host) else None


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Turn a failed request into one line that says what to do."""
    import httpx

    try:
        yield
    except httpx.HTTPStatusError as error:
        if error.response.status_code == httpx.codes.UNAUTHORIZED:
            raise HansangError(
                f"{url} needs its owner's key. Set HANSANG_REMOTE_URL to that address and HANSANG_REMOTE_KEY to the "
                "key, or HANSANG_API_KEY for a server on this machine."
            ) from None
        cause = " ".join(str(error).split())[:300]
        raise HansangError(f"{url} answered {error.response.status_code}: {cause}") from None
    except httpx.TransportError as error:
        raise HansangError(f"Can't reach {url} ({type(error).__name__}). Is the server running there?") from None


def _server_at(url: str) -> tuple[str, str, int, str]:
    """The path counts, since one host may serve several deployments under prefixes."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            port = parts.port or (443 if parts.scheme == "https" else 80)
            return parts.scheme, parts.hostname, port, parts.path.rstrip("/")
    except ValueError:
        pass
    raise SettingsError(f"{url!r} is not a server's address. Write one like http://127.0.0.1:2024.")
