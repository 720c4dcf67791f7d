import asyncio
import logging
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.store.memory import InMemoryStore
from limits.errors import StorageError

from hansang.errors import SettingsError
from hansang.menu.guest import Guest
from hansang.server import engine, locks, webhook
from hansang.service import tickets
from hansang.settings import Settings
from tests.support.deployment import deployment
from tests.support.tickets import SECRET, WebhookReceiver, restaurant_on, ticket


@pytest.fixture
def receiver():
    with WebhookReceiver() as receiver:
        yield receiver


@pytest.fixture
async def store(monkeypatch, receiver):
    """One that two instances deliver from."""
    store = InMemoryStore()
    monkeypatch.setattr(engine, "store", lambda: asyncio.sleep(0, store))
    monkeypatch.setattr(engine, "redis_url", lambda: None)
    monkeypatch.setattr(webhook, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(webhook, "LONGEST_PAUSE", 0.02)
    url = receiver.url.replace("//", "//kitchen:pa55word@") + "/hook?key=hush"
    chosen = webhook.receiver_of(Settings(order_webhook_url=url, order_webhook_secret=SECRET))
    instances = [asyncio.create_task(webhook.keep_delivering(chosen)) for _ in range(2)]
    yield store
    for instance in instances:
        instance.cancel()


async def send(store, *args, **fields):
    return await tickets.add(store, ticket(*args, **fields), for_webhook=True)


async def until_outbox_holds(store, *left):
    async with asyncio.timeout(30):
        while [each.id for each in await tickets.in_outbox(store)] != [each.id for each in left]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def is_received(store, sent):
    return (await tickets.get(store, sent.restaurant, [sent.id]))[0].received


async def test_two_instances_deliver_a_ticket_once_signed_and_without_its_guest(store, receiver):
    sent = await send(store, needs=Guest(allergies=("peanut",)), guest="the-guest", thread="the-thread")
    await until_outbox_holds(store)
    [(path, headers, payload)] = receiver.heard.queue
    assert (path, headers["webhook-id"], payload["type"]) == ("/hook?key=hush", sent.id, "order.sent")
    assert headers["Authorization"] == "Basic a2l0Y2hlbjpwYTU1d29yZA=="
    assert payload["data"].items() >= {"table": "7", "total": "13000", "allergies": ["peanut"]}.items()
    assert "the-guest" not in str(payload) and "the-thread" not in str(payload)
    assert await is_received(store, sent)


async def test_errors_and_redirects_are_tried_again_at_the_same_address_and_log_nothing_private(
    store, receiver, caplog
):
    caplog.set_level(logging.DEBUG)
    statuses = iter([500, 307, 200])
    receiver.answer = lambda payload: next(statuses)
    sent = await send(store, "call", note="my private words")
    await until_outbox_holds(store)
    heard = [(path, headers["webhook-id"]) for path, headers, _ in receiver.heard.queue]
    assert heard == [("/hook?key=hush", sent.id)] * 3
    assert "status 307" in caplog.text
    assert not [private for private in ("pa55word", "hush", "private words", SECRET[6:]) if private in caplog.text]


async def test_a_slow_ticket_and_a_failing_one_hold_up_no_other_and_do_not_count_as_received(store, receiver):
    answering = threading.Event()
    answers = {"slow": lambda: answering.wait() and 200, "failing": lambda: 500, "good": lambda: 200}
    receiver.answer = lambda payload: answers[payload["data"]["table"]]()
    slow, failing, good = [await send(store, table=table) for table in answers]
    await until_outbox_holds(store, slow, failing)
    assert [await is_received(store, each) for each in (slow, failing, good)] == [False, False, True]
    answering.set()


async def test_a_receiver_that_hangs_is_asked_again(store, receiver, monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT", 0.2)
    answering = threading.Event()
    receiver.answer = lambda payload: 200 if receiver.heard.qsize() > 1 or answering.wait() else 500
    await send(store)
    await until_outbox_holds(store)
    answering.set()
    assert receiver.heard.qsize() > 1


async def test_an_order_too_old_to_cook_is_given_up_and_logged(store, receiver, caplog):
    sent = await send(store, at=datetime.now(UTC) - timedelta(minutes=31))
    await until_outbox_holds(store)
    assert receiver.heard.empty() and not await is_received(store, sent)
    assert f"gave up on order {sent.id}" in caplog.text


async def test_tickets_are_delivered_while_redis_is_down(store, monkeypatch):
    def down():
        raise StorageError(ConnectionError())

    monkeypatch.setattr(locks, "counter", down)
    sent = await send(store)
    await until_outbox_holds(store)
    assert await is_received(store, sent)


def test_pauses_grow_up_to_half_a_minute():
    assert [webhook.pause_after(timedelta(seconds=age)) for age in (0, 4, 20, 600)] == [1, 2, 10, 30]


@pytest.mark.parametrize(
    "url", ["http://kitchen.example/hush", "ftp://localhost", "hush", "https://", "https://a:hush"]
)
def test_an_address_that_is_neither_https_nor_loopback_is_a_settings_error(url):
    with pytest.raises(SettingsError, match="HANSANG_ORDER_WEBHOOK_URL must be an https") as error:
        webhook.receiver_of(Settings(order_webhook_url=url, order_webhook_secret=SECRET))
    assert "hush" not in str(error.value)


@pytest.mark.parametrize("secret", [None, "whsec_", "whsec_c2hvcnQ=", "a pass phrase is not base64! " * 3, "비밀" * 30])
def test_an_address_with_no_usable_secret_is_a_settings_error(secret):
    with pytest.raises(SettingsError, match="HANSANG_ORDER_WEBHOOK_SECRET must be"):
        webhook.receiver_of(Settings(order_webhook_url="https://kitchen.example", order_webhook_secret=secret))


@pytest.mark.integration
def test_on_postgres_a_call_is_passed_on_once_and_an_order_outlives_a_crash(receiver):
    settings = {"HANSANG_ORDER_WEBHOOK_URL": f"{receiver.url}/hush", "HANSANG_ORDER_WEBHOOK_SECRET": SECRET}
    with deployment("aegra", **settings) as server, restaurant_on(server) as restaurant:
        called = restaurant.talk("7", "Call a waiter")
        assert "I've called our staff" in called["messages"][-1]["content"]
        receiver.answer = lambda payload: 503
        restaurant.talk("7", "One japchae, please", "Send the order", "Yes")
        heard = [receiver.heard.get(timeout=60)[2] for _ in range(2)]
        assert Counter(payload["type"] for payload in heard) == {"call.sent": 1, "order.sent": 1}
        server.crash()
        delivered = threading.Event()
        receiver.answer = lambda payload: delivered.set() or 200
        assert delivered.wait(60)
        assert [payload["data"] for *_, payload in receiver.heard.queue][-1:] == restaurant.orders()
        assert "hush" not in server.log_text()
