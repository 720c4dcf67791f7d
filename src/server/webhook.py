"""Passing tickets on to the owner's own program, signed as Standard Webhooks specifies.

A ticket stays in the store's outbox until it is delivered, so any instance can take over from one that has died.
"""

import asyncio
import base64
import json
import logging
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import httpx
from langgraph.store.base import BaseStore
from standardwebhooks import Webhook

from ..errors import SettingsError
from ..service import tickets
from ..service.tickets import Ticket
from ..settings import Settings
from . import engine
from .addresses import is_loopback
from .locks import try_lock, unlock
from .ticket_json import ticket_json

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
TIMEOUT = 10
SHORTEST_PAUSE, LONGEST_PAUSE = 1, 30
TOO_OLD = timedelta(minutes=30)
"""By then the table has ordered from the staff, or has left."""
SHORTEST_SECRET = 24


@dataclass(frozen=True)
class Receiver:
    url: httpx.URL = field(repr=False)
    signer: Webhook


def receiver_of(current: Settings) -> Receiver | None:
    if current.order_webhook_url is None:
        return None
    secret = current.order_webhook_secret.get_secret_value() if current.order_webhook_secret else ""
    return Receiver(_checked_url(current.order_webhook_url.get_secret_value()), Webhook(_decoded(secret)))


def _checked_url(given: str) -> httpx.URL:
    try:
        url = httpx.URL(given)
        is_safe = url.scheme == "https" or (url.scheme == "http" and is_loopback(url.host))
        if is_safe and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise SettingsError(
        "HANSANG_ORDER_WEBHOOK_URL must be an https:// address, since orders hold guests' allergies. "
        "Plain http:// is only for localhost. Fix it in .env or the environment."
    )


def _decoded(secret: str) -> bytes:
    """Decode strictly. The library skips what isn't base64, so its key would differ from the receiver's."""
    text = secret.removeprefix("whsec_")
    try:
        key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < SHORTEST_SECRET:
        raise SettingsError(
            f"HANSANG_ORDER_WEBHOOK_SECRET must be whsec_ and at least {SHORTEST_SECRET} bytes in base64, to sign "
            'the webhook with. Make one: echo "HANSANG_ORDER_WEBHOOK_SECRET=whsec_$(hansang new-key)" >> .env'
        )
    return key


async def keep_delivering(receiver: Receiver | None) -> None:
    """Deliver the outbox. Each ticket gets a task and a connection of its own, so that none holds up another."""
    if receiver is None:
        return
    # A client would log the URL, which may hold a secret. A transport logs none, and follows no redirect.
    transport = await asyncio.to_thread(httpx.AsyncHTTPTransport, limits=httpx.Limits(max_keepalive_connections=0))
    running: dict[str, asyncio.Task[None]] = {}
    was_read = True
    async with transport, asyncio.TaskGroup() as tasks:
        while True:
            running = {id_: task for id_, task in running.items() if not task.done()}
            try:
                store = await engine.store()
                for ticket in await tickets.in_outbox(store):
                    if ticket.id not in running:
                        running[ticket.id] = tasks.create_task(_handle(ticket, receiver, transport, store))
                was_read = True
            except Exception as error:  # Each engine's database has errors of its own.
                if was_read:
                    logger.warning("The webhook waits until its outbox can be read: %s", type(error).__name__)
                was_read = False
            await asyncio.sleep(POLL_SECONDS)


def pause_after(age: timedelta) -> float:
    """The backoff follows from the ticket's age, so instances need share no count of attempts."""
    return min(max(age.total_seconds() / 2, SHORTEST_PAUSE), LONGEST_PAUSE)


async def _handle(ticket: Ticket, receiver: Receiver, transport: httpx.AsyncHTTPTransport, store: BaseStore) -> None:
    age = datetime.now(UTC) - ticket.at
    pause = pause_after(age)
    # After a delivery the lock is left to expire: another instance may have just read the ticket from the outbox.
    if not await try_lock("webhook", ticket.id, seconds=int(TIMEOUT + pause) + 2):
        return
    try:
        if age > TOO_OLD:
            logger.error("The webhook gave up on %s %s, which is too old to pass on.", ticket.kind, ticket.id)
            await tickets.take_from_outbox(store, ticket)
            return
        status = await _post(ticket, receiver, transport)
        if httpx.codes.is_success(status):
            # Read again, since staff may have closed it meanwhile.
            await tickets.mark_received(store, await tickets.get(store, ticket.restaurant, [ticket.id]))
            await tickets.take_from_outbox(store, ticket)
            return
        cause = f"status {status}"
    except Exception as error:  # The network's or the database's. Its message may hold the URL or the ticket.
        cause = type(error).__name__
    logger.warning("The webhook failed for %s %s, and tries again in %d s: %s", ticket.kind, ticket.id, pause, cause)
    await asyncio.sleep(pause)
    await unlock("webhook", ticket.id)


async def _post(ticket: Ticket, receiver: Receiver, transport: httpx.AsyncHTTPTransport) -> int:
    url, now, data = receiver.url, datetime.now(UTC), ticket_json(ticket).model_dump(mode="json")
    body = json.dumps({"type": f"{ticket.kind}.sent", "timestamp": data["at"], "data": data})
    headers = {
        "content-type": "application/json",
        "user-agent": "hansang",
        "webhook-id": ticket.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": receiver.signer.sign(ticket.id, now, body),
    }
    request = httpx.Request("POST", url, headers=headers, content=body)
    if url.userinfo:
        request = next(httpx.BasicAuth(url.username, url.password).auth_flow(request))
    async with asyncio.timeout(TIMEOUT):
        response = await transport.handle_async_request(request)
        await response.aclose()
    return response.status_code
