"""The routes behind the staff screen and the Tables tab, through the gate."""

import asyncio
import json
import unicodedata
from datetime import timedelta
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import httpx
import pytest
from fastapi import FastAPI
from langgraph.store.memory import InMemoryStore

from hansang import server, words
from hansang.menu.guest import Guest
from hansang.server import engine, owner, retention, staff
from hansang.server.access.gate import Gate
from hansang.server.access.refusal import Refusal
from hansang.service import sold_out, tickets
from hansang.settings import settings
from tests.support.deployment import KEY, refusal
from tests.support.tickets import line, ticket

SCREEN, TAB = "/staff/restaurants/sample", "/owner/restaurants/sample"
FOLDER = Path(server.__file__).parent


class SlowStore(InMemoryStore):
    """Lets requests overlap, as a database does."""

    async def abatch(self, ops):
        await asyncio.sleep(0.002)
        return await super().abatch(ops)


@pytest.fixture
def store(monkeypatch):
    store = SlowStore()
    monkeypatch.setenv("HANSANG_API_KEY", KEY)
    monkeypatch.setattr(engine, "store", lambda: asyncio.sleep(0, store))
    monkeypatch.setattr(engine, "redis_url", lambda: None)
    monkeypatch.setattr(staff.routes, "POLL_SECONDS", 0)
    return store


def client_with(key):
    app = FastAPI(exception_handlers={Refusal: lambda request, error: error.response()})
    app.add_middleware(Gate)
    app.include_router(owner.router)
    app.include_router(staff.router)
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test", headers={"x-api-key": key})


@pytest.fixture
def the_owner(store):
    return client_with(KEY)


@pytest.fixture
async def screen(the_owner):
    return client_with((await the_owner.post(f"{TAB}/staff-token")).json()["token"])


async def add(store, *args, restaurant="sample", **fields):
    return await tickets.add(store, ticket(*args, restaurant=restaurant, **fields), for_webhook=False)


async def shown(screen):
    return (await screen.get(f"{SCREEN}/tickets")).raise_for_status().json()["tickets"]


async def change(screen, sent, state):
    return await screen.post(f"{SCREEN}/tickets/{sent.id}", json={"state": state})


async def stored(store, sent):
    return (await tickets.get(store, sent.restaurant, [sent.id]))[0]


async def test_the_most_urgent_come_first_then_the_oldest_and_none_names_its_guest(store, screen):
    kinds = ["order", "call", "order", "allergy", "emergency"]
    sent = [await add(store, kind, guest="the-guest", thread="the-thread") for kind in kinds]
    await add(store, "emergency", restaurant="another")
    found = await shown(screen)
    assert [each["id"] for each in found] == [sent[at].id for at in (4, 3, 1, 0, 2)]
    assert "the-guest" not in str(found) and "the-thread" not in str(found)


async def test_needs_are_named_in_both_languages_with_whose_they_are(store, screen):
    await add(store, needs=Guest(allergies=("peanut", "kiwi"), diets=("vegan",), whose=(("peanut", "son"),)))
    peanut, kiwi, vegan = (await shown(screen))[0]["needs"]
    assert (peanut["label"]["ko"], peanut["whose"], kiwi["whose"], vegan["kind"]) == ("땅콩", ["son"], [], "diets")


async def test_an_order_shows_an_allergy_told_later_even_after_that_alert_is_closed(store, screen):
    await add(store, "order", line("Japchae"), line("Rice"), thread="a")
    await add(store, "order", line("Japchae"), table="8")
    late = await add(store, "allergy", line("Japchae", "Has sesame"), needs=Guest(allergies=("sesame",)), thread="b")
    await change(screen, late, "finished")
    theirs, others = await shown(screen)
    assert [(need["id"], need["is_late"]) for need in theirs["needs"]] == [("sesame", True)]
    assert [len(each["warnings"]) for each in theirs["lines"]["en"]] == [1, 0]
    assert others["needs"] == others["lines"]["en"][0]["warnings"] == []


async def test_the_queue_keeps_a_closed_allergy_only_while_its_order_is_open(store, screen):
    order, late = await add(store), await add(store, "allergy")
    await change(screen, late, "finished")
    assert len(await tickets.in_queue(store, "sample")) == 2
    await change(screen, order, "finished")
    assert await tickets.in_queue(store, "sample") == []


async def test_a_ticket_that_nobody_closes_leaves_the_screen_after_a_day_and_stays_stored(store, screen):
    order, no_threads = await add(store), Mock(threads=Mock(search=AsyncMock(return_value=[])))
    await retention.expire(no_threads, store, settings(), order.at + timedelta(hours=25))
    assert await shown(screen) == [] and (await stored(store, order)).state == "sent"


async def test_tickets_are_sent_again_only_when_they_have_changed(store, screen):
    since = {"since": (await screen.get(f"{SCREEN}/tickets")).json()["version"]}
    assert (await screen.get(f"{SCREEN}/tickets", params=since)).json()["tickets"] is None
    await add(store)
    assert len((await screen.get(f"{SCREEN}/tickets", params=since)).json()["tickets"]) == 1


async def test_a_ticket_is_received_when_its_own_screen_says_so_and_not_when_it_is_fetched(store, screen):
    own, foreign = await add(store, "call"), await add(store, "call", restaurant="another")
    await shown(screen)
    assert not (await stored(store, own)).received
    await screen.post(f"{SCREEN}/received", json={"ids": [own.id, foreign.id, "gone"]})
    assert [(await stored(store, each)).received for each in (own, foreign)] == [True, False]
    assert refusal(await change(screen, foreign, "finished")) == (404, "not_found")


@pytest.mark.parametrize(
    ("kind", "states", "statuses", "end"),
    [
        ("order", "accepted accepted finished finished", [200] * 4, "finished"),
        ("order", "refused accepted finished refused", [200, 409, 409, 200], "refused"),
        ("order", "finished accepted refused", [200, 409, 409], "finished"),
        ("order", "accepted sent refused", [200, 422, 200], "refused"),
        ("emergency", "refused accepted", [422, 200], "accepted"),
    ],
)
async def test_a_ticket_only_moves_forward_and_a_repeat_is_harmless(store, screen, kind, states, statuses, end):
    sent = await add(store, kind)
    assert [(await change(screen, sent, state)).status_code for state in states.split()] == statuses
    assert (await stored(store, sent)).state == end


async def test_accepting_at_the_same_moment_does_not_undo_a_refusal(store, screen):
    sent = await add(store)
    await asyncio.gather(change(screen, sent, "refused"), change(screen, sent, "accepted"))
    assert (await stored(store, sent)).state == "refused"


async def test_staff_mark_a_dish_sold_out_and_back_but_cannot_overrule_the_menu(store, screen):
    async def mark(dish, is_sold_out):
        return await screen.post(f"{SCREEN}/dishes", json={"dish": dish, "sold_out": is_sold_out})

    await mark("잡채", True)
    dishes = (await screen.get(f"{SCREEN}/dishes")).json()
    out = {dish["name"]["en"]: dish["sold_out_in_menu"] for dish in dishes if dish["sold_out"]}
    assert out == {"Japchae": False, "Soy-Marinated Crab": True}
    assert refusal(await mark("간장게장", False)) == (409, "conflict")
    assert refusal(await mark("Pizza", True)) == (404, "not_found")
    await mark("잡채", False)
    assert await sold_out.marked(store, "sample") == set()


async def test_a_staff_token_stays_the_same_until_it_is_replaced_and_opens_nothing_else(the_owner, screen):
    assert (await the_owner.post(f"{TAB}/staff-token")).json()["token"] == screen.headers["x-api-key"]
    for path in ("/owner/orders", f"{TAB}/tables", "/staff/restaurants/another/tickets"):
        assert refusal(await screen.get(path)) == (403, "forbidden")
    await the_owner.post(f"{TAB}/staff-token", json={"replace": True})
    assert refusal(await screen.get(f"{SCREEN}/tickets")) == (401, "bad_token")


async def test_the_owner_gets_all_restaurants_orders_oldest_first(store, the_owner):
    first = await add(store, needs=Guest(allergies=("peanut",)))
    await add(store, "call")
    second, third = await add(store, restaurant="another"), await add(store)
    orders = (await the_owner.get("/owner/orders")).json()
    assert [order["id"] for order in orders] == [first.id, second.id, third.id]
    expected = {"table": "7", "lines": [line()], "total": "13000", "allergies": ["peanut"], "state": "sent"}
    assert orders[0].items() >= expected.items()
    assert [order["id"] for order in (await the_owner.get("/owner/orders?restaurant=sample&last=1")).json()] == [
        third.id
    ]


async def add_tables(the_owner, *names):
    return await the_owner.post(f"{TAB}/tables", json={"names": names})


def codes(answer):
    return {table["name"]: table["code"] for table in answer.raise_for_status().json()}


async def test_adding_a_name_that_exists_keeps_its_code_however_it_is_typed(the_owner):
    first, at_once = await asyncio.gather(add_tables(the_owner, "창가 1"), add_tables(the_owner, "창가 1"))
    again = await add_tables(the_owner, unicodedata.normalize("NFD", " 창가  1 "))
    assert codes(first) == codes(at_once) == codes(again)


async def test_replacing_or_removing_one_table_leaves_the_others(the_owner):
    before = codes(await add_tables(the_owner, "1", "2", "../a?b"))
    await the_owner.delete(f"{TAB}/tables", params={"name": "../a?b"})
    after = codes(await the_owner.post(f"{TAB}/table-code", json={"name": "2"}))
    assert after.keys() == {"1", "2"} and after["1"] == before["1"] and after["2"] != before["2"]
    assert refusal(await the_owner.post(f"{TAB}/table-code", json={"name": "3"})) == (404, "not_found")


@pytest.mark.parametrize(
    ("names", "code"),
    [([" "], "bad_input"), (["x" * 41], "bad_input"), (["a\0"], "bad_input"), (map(str, range(200)), "too_large")],
)
async def test_a_bad_name_or_too_many_tables_add_none(the_owner, names, code):
    assert (await add_tables(the_owner, "Patio", *names)).json()["code"] == code
    assert codes(await the_owner.get(f"{TAB}/tables")) == {}


def keys_of(value):
    return {key: keys_of(inner) for key, inner in value.items()} if isinstance(value, dict) else bool(value)


@pytest.mark.parametrize("file", ["staff/static/strings.json", "owner/static/tables.json"])
def test_every_string_is_in_both_languages(file):
    strings = json.loads((FOLDER / file).read_text("utf-8"))
    assert keys_of(strings["ko"]) == keys_of(strings["en"])


def test_the_screen_has_a_word_for_everyone_whose_allergy_the_waiter_can_note():
    strings = json.loads((FOLDER / "staff/static/strings.json").read_text("utf-8"))
    assert strings["en"]["people"].keys() == words.load("hearing")["people"].keys()
