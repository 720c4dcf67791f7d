"""An allergy counts even if its run is cancelled before it starts."""

import time

import pytest

from tests.support.deployment import KEY, turn
from tests.support.graphs import said
from tests.support.waiter import chips, offered

pytestmark = pytest.mark.integration

ALLERGY, QUESTION = "my daughter is allergic to shrimp", "Can we have the Seafood Pancake?"


def send_and_stop(server, key, thread, text="", **fields):
    client, runs = server.http(key), f"/threads/{thread}/runs"
    run = client.post(runs, json=turn(text, **fields)).raise_for_status().json()["run_id"]
    client.post(f"{runs}/{run}/cancel", params={"wait": 1, "action": "interrupt"})
    while client.get(f"/threads/{thread}").json()["status"] == "busy":
        time.sleep(0.05)


def asked(values):
    return [message["content"] for message in values["messages"] if message["type"] == "human"]


@pytest.mark.parametrize("who", ["owner", "guest"])
def test_stopped_messages_are_heard_once_and_in_order_at_the_next_turn(locked, who):
    key = KEY if who == "owner" else locked.token()
    thread, stopped = locked.new_thread(key), [ALLERGY, "땅콩 알레르기도 있어요", "and I'm allergic to sesame"]
    for text in stopped:
        send_and_stop(locked, key, thread, text)

    answer = locked.say(key, thread, QUESTION, instance=1)["answer"]
    assert chips(answer) == {"shrimp", "peanut", "sesame"} and "Seafood Pancake" not in offered(answer)

    locked.say(key, thread, "I'm not allergic to sesame after all")
    values = locked.say(key, thread, "Thanks")
    assert chips(values["answer"]) == {"shrimp", "peanut"}
    assert asked(values) == [*stopped, QUESTION, "I'm not allergic to sesame after all", "Thanks"]


@pytest.mark.parametrize("is_new", [True, False])
def test_a_stopped_allergy_follows_its_guest_to_another_conversation_and_no_one_else(locked, is_new):
    guest, other = locked.token(), locked.token()
    another = locked.new_thread(guest)
    if not is_new:
        locked.say(guest, another, "Hello")
    send_and_stop(locked, guest, locked.new_thread(guest), ALLERGY)

    assert chips(locked.say(other, locked.new_thread(other), QUESTION)["answer"]) == set()
    assert chips(locked.say(guest, another, QUESTION)["answer"]) == {"shrimp"}
    assert asked(locked.say(guest, locked.new_thread(guest), QUESTION)) == [QUESTION]


def noting(*items):
    return [{"kind": "note_need", "need": "allergy", "item": item} for item in items]


def test_a_guests_stopped_tap_on_an_allergy_counts_at_their_next_tap(locked):
    token = locked.token()
    thread = locked.new_thread(token)
    send_and_stop(locked, token, thread, input={"commands": noting("shrimp")})

    add = {"kind": "add", "item": {"dish": "Seafood Pancake"}}
    answer = locked.sdk(token).runs.wait(thread, "waiter", input={"commands": [add]})["answer"]
    assert (chips(answer), answer["order"]["lines"]) == ({"shrimp"}, [])


@pytest.mark.parametrize("language", ["en", "ko"])
def test_of_a_cancelled_tap_only_the_needs_are_taken_along_and_once(open_server, language):
    client, thread = open_server.sdk(None), open_server.new_thread(None)
    commands = [*noting("shrimp", "peanut"), {"kind": "note_need"}, {"kind": "add", "item": {"dish": "Bulgogi"}}]
    waiting = client.runs.create(
        thread, "waiter", input={"commands": commands, "language": language}, after_seconds=600
    )
    client.runs.cancel(thread, waiting["run_id"])

    answer = client.runs.wait(thread, "waiter", input={"commands": [{"kind": "show_order"}]})["answer"]
    assert (chips(answer), answer["order"]["lines"]) == ({"shrimp", "peanut"}, [])

    client.runs.wait(thread, "waiter", input={"commands": [{**noting("peanut")[0], "kind": "withdraw_need"}]})
    assert chips(client.runs.wait(thread, "waiter", input=said("Thanks"))["answer"]) == {"shrimp"}


def test_an_allergy_in_a_waiting_run_that_the_next_interrupts_is_heard(open_server):
    client, thread = open_server.sdk(None), open_server.new_thread(None)
    client.runs.create(thread, "waiter", input={"messages": [["user", ALLERGY]]}, after_seconds=600)

    values = client.runs.wait(thread, "waiter", input=said(QUESTION), multitask_strategy="interrupt")

    assert (asked(values), chips(values["answer"])) == ([ALLERGY, QUESTION], {"shrimp"})


def test_nothing_is_added_to_a_run_of_another_graph(open_server):
    client, thread = open_server.sdk(None), open_server.new_thread(None)
    waiting = client.runs.create(thread, "router_rag", input=said(ALLERGY), after_seconds=600)
    client.runs.cancel(thread, waiting["run_id"])

    assert asked(client.runs.wait(thread, "router_rag", input=said("Hello"))) == ["Hello"]
