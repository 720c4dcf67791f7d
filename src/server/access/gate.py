"""Middleware before every route. The engines leave some routes outside their auth, and add more with each release."""

import json
import logging
import re
from contextlib import suppress

from httpx import HTTPStatusError
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Thread
from pydantic_core import from_json
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ...settings import Settings, settings
from .. import engine
from ..context_keys import TAKES_A_CONTEXT, check_context
from ..lost_messages import MOST_RUNS, sent_in, with_lost_messages
from . import guest_requests, quotas
from .assistants import is_a_waiter, may_talk_to
from .bodies import limited_body, with_body
from .callers import OWNER, Caller, admitted, identify, no_credentials
from .client_address import address_of
from .guest_errors import WithoutCauses
from .guest_requests import FeedbackRequest, TableRequest, ToAnAssistant, TurnRequest
from .local import check_local
from .refusal import Refusal, busy, unavailable

logger = logging.getLogger(__name__)

HOLDS_NO_DATA = re.compile(r"(GET|HEAD) /(ok|live|ready|health|chat|chat/[\w.-]*|(owner|staff)(/|/static/[\w.-]+)?)?")
NEEDS_NO_CREDENTIALS = ("GET /guests/assistants", "POST /guests/token")
STAFF_SCREEN = re.compile(r"[A-Z]+ /staff/restaurants/(?P<restaurant>[^/]+)/(tickets(/\w+)?|received|dishes)")
CHOOSES_A_STATE = ("checkpoint", "checkpoint_id", "command")


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            caller, receive = await _admit(scope, receive)
        except ClientDisconnect:
            return None
        except Refusal as refusal:
            cause = refusal.detail if refusal.code == "no_key" else refusal.code
            logger.warning("Refused %r: %s", _route(scope)[:200], cause)
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await refusal.response()(scope, receive, send)
        before = admitted.set(caller)
        try:
            if caller and caller.guest_id:
                send = WithoutCauses(send, _route(scope), engine.own_client(scope["app"]))
            return await self.app(scope, receive, send)
        finally:
            admitted.reset(before)


async def _admit(scope: Scope, receive: Receive) -> tuple[Caller | None, Receive]:
    if engine.is_own_request(scope):
        return OWNER, receive
    route, connection = _route(scope), HTTPConnection(scope)
    if HOLDS_NO_DATA.fullmatch(route):
        return None, receive
    current = settings()
    if current.api_key is None:
        check_local(connection, current)
    if _is_preflight(connection):
        return None, receive
    caller = await identify(connection.headers, current)
    if caller == OWNER:
        return caller, await _owners_request(scope, receive)
    if route in NEEDS_NO_CREDENTIALS or (caller and _is_for_their_screen(route, caller)):
        return caller, with_body(await limited_body(Request(scope, receive)), scope, receive)
    if caller is None:
        raise no_credentials()
    if caller.guest_id is None:
        raise Refusal("forbidden", "A staff token is only for its own restaurant's staff screen.")
    try:
        body = await _guests_body(scope, receive, caller.guest_id, caller.groups, current)
    except HTTPStatusError:
        raise unavailable() from None
    scope["headers"] = [
        *(header for header in scope["headers"] if header[0] in guest_requests.HEADERS),
        (b"content-type", b"application/json"),
    ]
    return caller, with_body(body, scope, receive)


def _is_for_their_screen(route: str, caller: Caller) -> bool:
    screen = STAFF_SCREEN.fullmatch(route)
    return bool(screen and caller.role == "staff" and screen["restaurant"] == caller.restaurant)


async def _owners_request(scope: Scope, receive: Receive) -> Receive:
    if not (route := TAKES_A_CONTEXT.fullmatch(_route(scope))):
        return receive
    body, client = await Request(scope, receive).body(), engine.own_client(scope["app"])
    await check_context(body, route["assistant"], client)
    if turn := re.fullmatch(guest_requests.STARTS_A_RUN, route[0]):
        body = await _owners_turn(body, turn["thread"], client)
    return with_body(body, scope, receive)


async def _owners_turn(body: bytes, thread_id: str, client: LangGraphClient) -> bytes:
    """Return the body, with the thread's lost messages added if this is a turn with the waiter."""
    # The engine explains a body that isn't JSON, and an assistant or a thread that isn't there.
    with suppress(ValueError, HTTPStatusError):
        match turn := from_json(body):
            case {"assistant_id": str(), "input": {"messages": _} | {"commands": _}}:
                if any(map(turn.get, CHOOSES_A_STATE)):
                    return body
                whole = await with_lost_messages(turn, await client.threads.get(thread_id), None, client)
                return body if whole is turn else json.dumps(whole).encode()
    return body


async def _guests_body(
    scope: Scope, receive: Receive, guest_id: str, groups: frozenset[str], current: Settings
) -> bytes:
    """Check all of a guest's request, and give the body that the engine is to get in its place."""
    model, thread_id, run_id = guest_requests.route_of(*_route(scope).split(" ", 1))
    request, client = Request(scope, receive), engine.own_client(scope["app"])
    guest_requests.check_query(request.query_params)
    sent = await limited_body(request)
    fields = guest_requests.parsed(model, sent) if model else None
    body = fields.for_engine(guest_id) if fields else {}
    if isinstance(fields, TableRequest | FeedbackRequest):
        thread_id = fields.thread_id
    thread = await _own_thread(thread_id, run_id, guest_id, client) if thread_id else None
    if isinstance(fields, ToAnAssistant) and not await may_talk_to(fields.assistant_id, client, current, groups):
        raise Refusal("not_public", "The owner has not opened this assistant to you.")
    if fields and fields.counts_as:
        await quotas.spend(fields.counts_as, guest_id, address_of(request), current)
    if isinstance(fields, TurnRequest) and thread:
        if fields.input.is_for_the_waiter and not await is_a_waiter(fields.assistant_id, client):
            raise Refusal("forbidden", "Only the waiter takes more than a message.")
        # The engine settles a close race. Looking first keeps a refused message from counting as a turn.
        if thread["status"] == "busy":
            raise busy()
        if fields.input.tap_id:
            await _refuse_a_repeat(fields.input.tap_id, thread, client)
        await quotas.spend("taps" if fields.input.commands else "turns", guest_id, address_of(request), current)
        body = await with_lost_messages(body, thread, guest_id, client)
    return json.dumps(body).encode() if fields else b""


async def _refuse_a_repeat(tap_id: str, thread: Thread, client: LangGraphClient) -> None:
    """A client that lost its connection can't tell whether its tap arrived, and must be able to send it again."""
    for run in await client.runs.list(thread["thread_id"], limit=MOST_RUNS):
        if sent_in(run).get("tap_id") != tap_id:
            continue
        if run["status"] == "success":
            raise Refusal("already_done", "A run with this tap_id has been answered. Its reply is in the thread.")
        if run["status"] in ("pending", "running"):
            raise busy()


async def _own_thread(thread_id: str, run_id: str | None, guest_id: str, client: LangGraphClient) -> Thread:
    try:
        thread = await client.threads.get(thread_id)
        if (thread["metadata"] or {}).get("guest") == guest_id:
            if run_id:
                # Streams are kept by run, so the run must be this thread's.
                await client.runs.get(thread_id, run_id)
            return thread
    except NotFoundError:
        pass
    raise Refusal("not_found", "You have no such thread or run. It may have expired: start a new thread.")


def _route(scope: Scope) -> str:
    path: str = scope["path"].removeprefix(scope.get("root_path", ""))
    return f"{scope.get('method', 'WEBSOCKET')} {path}"


def _is_preflight(request: HTTPConnection) -> bool:
    """Browsers send these without credentials, and the engine's CORS middleware answers them before any route."""
    asks = "origin" in request.headers and "access-control-request-method" in request.headers
    return request.scope.get("method") == "OPTIONS" and asks
