"""What a token's table and groups let a guest do, on both engines."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.store.memory import InMemoryStore
from langgraph_sdk import get_client

from hansang.server import engine, retention
from hansang.service import tickets
from hansang.settings import Settings
from tests.support.deployment import KEY, refusal, turn
from tests.support.waiter import add, need

pytestmark = pytest.mark.integration


@pytest.fixture
def new_assistant(locked):
    made = []

    def make(graph="waiter", context=None, **metadata):
        made.append(locked.sdk().assistants.create(graph, context=context, metadata=metadata, name=str(uuid.uuid4())))
        return made[-1]["assistant_id"]

    yield make
    for assistant in made:
        locked.sdk().assistants.delete(assistant["assistant_id"])


@pytest.fixture
def table(locked):
    name, path = uuid.uuid4().hex, "/owner/restaurants/default/tables"
    [made] = [each for each in locked.http(KEY).post(path, json={"names": [name]}).json() if each["name"] == name]
    yield made
    locked.http(KEY).delete(path, params={"name": name})


def token_for(server, key=None, **wanted):
    return server.http(key).post("/guests/token", json=wanted).raise_for_status().json()


def tap(server, key, thread, *commands, assistant="waiter", instance=0, **fields):
    body = turn(assistant=assistant, input={"commands": commands}, **fields)
    return server.http(key, instance).post(f"/threads/{thread}/runs/wait", json=body)


def confirmation(server, key, assistant="waiter"):
    """A new thread, and the answer to a request to send a dish."""
    thread = server.new_thread(key)
    asked = tap(server, key, thread, need("peanut"), add("Bulgogi"), {"kind": "send"}, assistant=assistant)
    return thread, asked.json()["answer"]


def orders_of(server, name):
    return [order for order in server.http(KEY, 1).get("/owner/orders").json() if order["table"] == name]


def test_the_owners_run_needs_only_a_table_in_its_context(locked):
    name, thread = uuid.uuid4().hex, locked.new_thread(KEY)
    lines = ("I'm allergic to peanuts. Two bulgogi.", "Send the order", "Yes", "Yes")
    states = [locked.say(KEY, thread, line, context={"table": name})["answer"]["order"]["state"] for line in lines]

    [order] = orders_of(locked, name)
    assert states == ["open", "confirming", "sent", "sent"]
    assert (order["total"], order["allergies"], order["state"]) == ("44000", ["peanut"], "sent")


def test_a_yes_sent_to_both_instances_at_once_and_then_again_stores_one_order(locked, table):
    token = token_for(locked, table=table["code"])["token"]
    thread, asked = confirmation(locked, token)
    [yes] = asked["choices"][0]["commands"]

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda instance: tap(locked, token, thread, yes, instance=instance), [0, 1, 0, 1]))
    order = tap(locked, token, thread, yes).json()["answer"]["order"]

    assert [each["id"] for each in orders_of(locked, table["name"])] == [order["sent"][0]["id"]]
    view = locked.http(token).post("/chat/table", json={"assistant_id": "waiter", "thread_id": thread}).json()
    assert view["order"] == order and (order["state"], order["table"]) == ("sent", table["name"])


def test_an_order_carries_the_allergies_told_on_other_phones_at_the_table_until_they_are_erased(locked, table):
    parent, other = (token_for(locked, table=table["code"]) for _ in range(2))
    tap(locked, parent["token"], locked.new_thread(parent["token"]), need("shrimp"))
    thread = locked.new_thread(other["token"])

    def ask():
        return tap(locked, other["token"], thread, add("Kimchi Stew"), {"kind": "send"}).json()

    asked = ask()
    tap(locked, other["token"], thread, *asked["answer"]["choices"][0]["commands"])
    [order] = orders_of(locked, table["name"])
    assert "contains shrimp" in asked["messages"][-1]["content"]
    assert order["allergies"] == ["shrimp"] and order["lines"][0]["warnings"]

    locked.http(KEY).delete(f"/guests/{parent['guest_id']}")
    assert "shrimp" not in ask()["messages"][-1]["content"]


def test_only_a_code_of_this_restaurant_gives_a_guest_a_table(locked, table, new_assistant):
    with_a_table = new_assistant(context={"table": "1"}, public=True)
    elsewhere = new_assistant(context={"menu": "sample"}, public=True)
    seated = token_for(locked, table=table["code"])["token"]

    def table_of(token, assistant):
        return confirmation(locked, token, assistant)[1]["order"]["table"]

    assert table_of(seated, with_a_table) == table["name"]
    assert table_of(seated, elsewhere) is table_of(locked.anonymous_token(), with_a_table) is None
    assert refusal(locked.http().post("/guests/token", json={"table": table["name"]})) == (403, "bad_table_code")


def test_replacing_a_code_stops_a_guest_who_was_about_to_confirm(locked, table):
    token = token_for(locked, table=table["code"])["token"]
    thread, asked = confirmation(locked, token)
    locked.http(KEY).post("/owner/restaurants/default/table-code", json={"name": table["name"]}).raise_for_status()

    reply = tap(locked, token, thread, *asked["choices"][0]["commands"]).json()["messages"][-1]["content"]

    assert "show this to our staff" in reply and not orders_of(locked, table["name"])


def test_a_guests_order_is_theirs_alone_to_see_and_goes_when_they_are_erased(locked, table):
    guest, other = (token_for(locked, table=table["code"]) for _ in range(2))
    ids = []
    for token in (guest["token"], other["token"]):
        thread, asked = confirmation(locked, token)
        ids.append(
            tap(locked, token, thread, *asked["choices"][0]["commands"]).json()["answer"]["order"]["sent"][0]["id"]
        )

    seen = locked.http(guest["token"]).post("/chat/tickets", json={"assistant_id": "waiter", "ids": ids}).json()
    assert [ticket["id"] for ticket in seen["sent"]] == ids[:1]

    assert locked.http(KEY).delete(f"/guests/{guest['guest_id']}").json()["tickets"] == 1
    assert [order["id"] for order in orders_of(locked, table["name"])] == ids[1:]


async def test_tickets_expire_with_guests_threads(locked, monkeypatch):
    async def no_threads(*_):
        return 0

    monkeypatch.setattr(engine, "is_aegra", lambda: locked.engine == "aegra")
    monkeypatch.setattr(retention, "_delete_threads", no_threads)
    store, client = InMemoryStore(), get_client(url=locked.urls[0], api_key=KEY)
    await tickets.add(store, tickets.Ticket(id="a", kind="call", restaurant="r", table="1"), for_webhook=True)

    async def left_after(days):
        await retention.expire(client, store, Settings(), datetime.now(UTC) + timedelta(days))
        return len(await store.asearch(("service",)))

    assert [await left_after(days) for days in (0.9, 29, 31)] == [3, 2, 0]


def test_an_assistant_with_groups_is_open_to_those_groups_alone(locked, new_assistant):
    hr = new_assistant("router_rag", groups=["HR", "인사"], public=True)

    def reach(token):
        client = locked.http(token)
        listed = [assistant["id"] for assistant in client.get("/guests/assistants").json()["assistants"]]
        answers = [
            client.post("/chat/welcome", json={"assistant_id": hr}),
            client.post(f"/threads/{locked.new_thread(token)}/runs/wait", json=turn("hello", hr)),
            client.get(f"/assistants/{hr}"),
            client.post("/assistants/search", json={}),
        ]
        return hr in listed, [answer.status_code for answer in answers]

    for groups in (["hr"], ["sales", "인사"]):
        assert reach(token_for(locked, KEY, guest_id="a", groups=groups)["token"]) == (True, [200, 200, 403, 403])
    for token in (token_for(locked, KEY, guest_id="b", groups=["sales"])["token"], locked.anonymous_token()):
        assert reach(token) == (False, [403] * 4)
    assert hr not in locked.http().get("/guests/assistants").text


def test_only_the_owner_gives_groups(locked):
    member = token_for(locked, KEY, guest_id="a", groups=["sales"])["token"]
    for key in (None, member):
        for wanted in ({"groups": ["hr"]}, {"guest_id": "a", "groups": ["hr"]}):
            assert refusal(locked.http(key).post("/guests/token", json=wanted)) == (401, "no_credentials")


def test_a_link_that_names_an_assistant_lists_no_other(locked):
    listed = locked.http().get("/guests/assistants", params={"only": "waiter"}).json()["assistants"]
    assert [assistant["id"] for assistant in listed] == ["waiter"]
