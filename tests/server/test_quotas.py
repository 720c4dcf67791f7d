from contextlib import suppress
from types import SimpleNamespace

import pytest
from limits.aio.storage import MemoryStorage
from limits.aio.strategies import FixedWindowRateLimiter
from starlette.requests import HTTPConnection

from hansang.server.access import quotas
from hansang.server.access.client_address import address_of
from hansang.server.access.refusal import Refusal
from hansang.server.access.tokens import new_anonymous_id
from hansang.settings import Settings, settings
from tests.support.server import free_port


@pytest.fixture
def clock(monkeypatch):
    """It stands still at `hours` after a midnight."""
    clock = SimpleNamespace(hours=0, time=lambda: 20_000 * quotas.DAY + clock.hours * 3600)
    for module in ("hansang.server.access.quotas", "limits.aio.storage.memory"):
        monkeypatch.setattr(f"{module}.time", clock)
    return clock


@pytest.fixture
def admitted(monkeypatch, clock):
    """How many of these (guest, address) pairs get a turn."""
    counter = FixedWindowRateLimiter(MemoryStorage())
    monkeypatch.setattr(quotas, "counter", lambda: counter)

    async def admitted(callers, **options):
        count, current = 0, Settings(**options)
        for guest, address in callers:
            with suppress(Refusal):
                await quotas.spend("turns", guest, address, current)
                count += 1
        return count

    return admitted


def strangers(count, address=None):
    return [(new_anonymous_id(), address or f"address-{number}") for number in range(count)]


def members(count):
    return [(f"member-{number}", "the backend") for number in range(count)]


async def test_by_default_a_flood_from_one_address_stops_within_the_minute_and_others_get_in(admitted):
    assert await admitted(strangers(5000, "192.0.2.1")) == 120
    assert await admitted(strangers(1) + members(200)) == 201


async def test_an_address_and_all_strangers_get_only_their_shares_and_the_total_holds(admitted):
    assert await admitted(strangers(200, "192.0.2.1"), all_guests_turns_a_day=100) == 20
    assert await admitted(strangers(200), all_guests_turns_a_day=100) == 60
    assert await admitted(members(200), all_guests_turns_a_day=100) == 20


async def test_strangers_get_one_share_a_day_whenever_they_began(admitted, clock):
    for hour, callers, let_in in [
        (0, members(1), 1),
        (12, strangers(1), 1),
        (25, strangers(99), 80),
        (37, strangers(99), 0),
    ]:
        clock.hours = hour
        assert await admitted(callers, all_guests_turns_a_day=100) == let_in
    assert await admitted(members(99), all_guests_turns_a_day=100) == 20


async def test_members_may_use_the_whole_allowance(admitted):
    assert await admitted(members(200) + strangers(1), all_guests_turns_a_day=100) == 100


async def test_a_guest_over_their_own_limit_takes_nothing_from_their_address(admitted):
    assert await admitted(strangers(1, "cafe") * 500) == 20
    assert await admitted(strangers(500, "cafe")) == 100


async def test_guests_are_refused_while_redis_cannot_count_them(monkeypatch, caplog):
    monkeypatch.setenv("HANSANG_REDIS_URL", f"redis://:its-password@127.0.0.1:{free_port()}")
    monkeypatch.setattr(quotas, "counter", quotas.counter.__wrapped__)
    with pytest.raises(Refusal, match="can't take messages"):
        await quotas.spend("turns", "member-1", "192.0.2.1", settings())
    assert "Redis" in caplog.text and "its-password" not in caplog.text


def address(host, *headers):
    return address_of(HTTPConnection({"type": "http", "client": (host, 1), "headers": list(headers)}))


def test_a_whole_ipv6_network_is_one_address():
    assert address("2001:db8::1") == address("2001:db8::ffff:2") != address("2001:db8:0:1::1")
    assert address("::ffff:192.0.2.1") == "192.0.2.1"


def test_the_header_of_an_unlisted_proxy_is_not_believed_and_the_log_says_so(caplog):
    assert address("198.51.100.7", (b"x-forwarded-for", b"192.0.2.1")) == "198.51.100.7"
    assert "198.51.100.7" in caplog.text and "FORWARDED_ALLOW_IPS" in caplog.text
