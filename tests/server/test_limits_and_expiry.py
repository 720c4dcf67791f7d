import time

import pytest

from hansang.graphs.waiter.memory import namespace_of
from hansang.menu.published import STAMPS
from hansang.server.access import quotas
from hansang.server.access.refusal import Refusal
from hansang.settings import settings
from tests.support.deployment import ENGINES, KEY, deployment, refusal, turn
from tests.support.server import free_port

LIFETIME = 20
STRICT = {
    "HANSANG_PUBLIC_ASSISTANTS": "waiter",
    "HANSANG_ANONYMOUS_GUESTS": "false",
    "HANSANG_GUEST_TURNS_A_MINUTE": "3",
    "HANSANG_ALL_GUESTS_TURNS_A_DAY": "5",
    "HANSANG_THREAD_DAYS": str(LIFETIME / 86400),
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


async def test_guests_are_refused_while_redis_cannot_count_them(monkeypatch, caplog):
    monkeypatch.setenv("HANSANG_REDIS_URL", f"redis://:its-password@127.0.0.1:{free_port()}")
    monkeypatch.setattr(quotas, "counter", quotas.counter.__wrapped__)
    with pytest.raises(Refusal, match="can't take messages"):
        await quotas.spend("turns", "member-1", settings())
    assert "Redis" in caplog.text and "its-password" not in caplog.text


def test_threads_and_memory_expire_but_menus_and_threads_in_use_do_not(strict):
    owner = strict.sdk()
    owner.store.put_item(STAMPS, "kept", {"format": 1})
    in_use, started = strict.new_thread(KEY), time.monotonic()
    left = strict.new_thread(KEY)
    strict.say(KEY, left, "I'm allergic to shrimp", context={"guest_id": "leaves"})

    def stored():
        threads = {thread["thread_id"] for thread in owner.threads.search(limit=100)}
        return left in threads, bool(owner.store.search_items(namespace_of("leaves"))["items"])

    assert stored() == (True, True)
    while (now := stored()) != (False, False):
        elapsed = time.monotonic() - started
        assert elapsed < 4 * LIFETIME and (now == (True, True) or elapsed > LIFETIME)
        strict.say(KEY, in_use, "hello")
        time.sleep(2)
    assert time.monotonic() - started > LIFETIME
    assert owner.threads.get(in_use) and owner.store.get_item(STAMPS, "kept")
