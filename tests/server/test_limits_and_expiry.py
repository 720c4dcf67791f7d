import time
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph_sdk import get_client

from hansang.graphs.waiter.memory import namespace_of
from hansang.menu.published import STAMPS
from hansang.server import engine, retention
from hansang.settings import Settings
from tests.support.deployment import ENGINES, KEY, deployment, refusal, turn

pytestmark = pytest.mark.integration

LIFETIME = 4
STRICT = {
    "HANSANG_PUBLIC_ASSISTANTS": "waiter",
    "HANSANG_ANONYMOUS_GUESTS": "false",
    "HANSANG_GUEST_TURNS_A_MINUTE": "3",
    "HANSANG_ALL_GUESTS_TURNS_A_DAY": "5",
    "HANSANG_MEMORY_DAYS": str(LIFETIME / 86400),
}


@pytest.fixture(scope="module", params=ENGINES)
def strict(request, shared_home):
    with deployment(request.param, **STRICT) as server:
        yield server


def test_the_owner_can_turn_anonymous_guests_away(strict):
    assert refusal(strict.http().post("/guests/token", json={})) == (403, "no_anonymous_guests")


def test_turns_are_counted_across_instances_for_each_guest_and_for_all(strict):
    def turns(key, count):
        runs = f"/threads/{strict.new_thread(key)}/runs/stream"
        return [strict.http(key, number % 2).post(runs, json=turn()) for number in range(count)]

    first, second = turns(strict.token(), 6), turns(strict.token(), 3)
    assert [answer.status_code for answer in first + second] == [200, 200, 200, 429, 429, 429, 200, 200, 429]
    assert refusal(first[-1]) == (429, "guest_limit") and 0 < int(first[-1].headers["Retry-After"]) <= 60
    assert refusal(second[-1]) == (429, "server_limit")
    assert [answer.status_code for answer in turns(KEY, 4)] == [200] * 4


def test_empty_threads_are_limited_too(strict):
    guest = strict.http(strict.token())
    assert [guest.post("/threads", json={}).status_code for _ in range(4)] == [200, 200, 200, 429]


def test_reading_the_menu_is_limited_by_the_minute_and_not_by_the_day(strict):
    for guest in (strict.http(strict.token()), strict.http(strict.token())):
        answers = [guest.post("/chat/table", json={"assistant_id": "waiter"}) for _ in range(4)]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 429]


async def test_guests_threads_expire_but_not_one_in_use_nor_the_owners_unless_asked(strict, monkeypatch):
    monkeypatch.setattr(engine, "is_aegra", lambda: strict.engine == "aegra")
    monkeypatch.setattr(retention, "PAGE", 2)
    client, owners = get_client(url=strict.urls[0], api_key=KEY), {strict.new_thread(KEY) for _ in range(3)}
    in_use, left = [(await client.threads.create(metadata={"guest": "kim"}))["thread_id"] for _ in range(2)]
    between = datetime.now(UTC)
    strict.say(KEY, in_use, "hello")

    async def after(days, **options):
        await retention.expire(client, InMemoryStore(), Settings(**options), between + timedelta(days))
        return {thread["thread_id"] for thread in await client.threads.search(limit=100)} & {*owners, in_use, left}

    assert await after(29) == {*owners, in_use, left}
    assert await after(30) == {*owners, in_use}
    assert await after(3000) == owners
    assert await after(89, owner_thread_days=90) == owners
    assert await after(90, owner_thread_days=90) == set()


def test_the_server_itself_expires_memory_when_it_is_due_and_never_a_menu(strict):
    owner, started = strict.sdk(), time.monotonic()
    owner.store.put_item(STAMPS, "kept", {"format": 1})
    remembered = strict.say(KEY, strict.new_thread(KEY), "I'm allergic to shrimp", context={"guest_id": "leaves"})
    assert remembered["answer"]["guest"]["chips"]

    while owner.store.search_items(namespace_of("leaves"))["items"]:
        assert time.monotonic() - started < 60
        time.sleep(0.2)
    assert time.monotonic() - started > LIFETIME
    assert owner.store.get_item(STAMPS, "kept")


def test_one_address_cannot_use_up_the_threads_of_other_addresses_or_of_members(strict):
    strict.crash(HANSANG_ANONYMOUS_GUESTS="true", HANSANG_ALL_GUESTS_TURNS_A_DAY="30")

    def threads_from(address, count):
        proxied = ({"X-Forwarded-For": f"10.0.0.{number}, {address}"} for number in range(count))
        return [strict.http(strict.anonymous_token()).post("/threads", json={}, headers=each) for each in proxied]

    flood = threads_from("192.0.2.1", 30)
    assert [answer.status_code for answer in flood] == [200] * 6 + [429] * 24
    assert "from 192.0.2.1" in flood[-1].json()["detail"]
    assert threads_from("192.0.2.2", 1)[0].status_code == 200
    assert strict.new_thread(strict.token())
