"""Reading a request's body in middleware, and handing the engine another."""

from starlette.requests import Request
from starlette.types import Message, Receive, Scope

from . import guest_requests
from .refusal import Refusal


async def limited_body(request: Request) -> bytes:
    return await body_up_to(request, guest_requests.LARGEST_BODY, guest_requests.too_long())


async def body_up_to(request: Request, most_bytes: int, refusal: Refusal) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise refusal
    return bytes(body)


def with_body(body: bytes, scope: Scope, receive: Receive) -> Receive:
    others = [header for header in scope["headers"] if header[0] not in (b"content-length", b"transfer-encoding")]
    scope["headers"] = [*others, (b"content-length", b"%d" % len(body))]
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
