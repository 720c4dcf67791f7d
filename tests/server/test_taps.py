"""A guest who taps: commands in a run, and the menu that the page shows, on both engines."""

import uuid

import pytest

from hansang.reasoning.waiter.commands import MOST_COMMANDS
from tests.support.deployment import KEY, refusal, turn
from tests.support.graphs import said
from tests.support.waiter import chips

pytestmark = pytest.mark.integration

BULGOGI = {"kind": "add", "item": {"dish": "Bulgogi", "quantity": 2}}
SHRIMP = {"kind": "note_need", "need": "allergy", "item": "shrimp"}


def run(server, key, thread, assistant="waiter", **sent):
    return server.http(key).post(f"/threads/{thread}/runs/wait", json=turn(assistant=assistant, input=sent))


def table(server, key, **fields):
    return server.http(key, instance=1).post("/chat/table", json={"assistant_id": "waiter", **fields})


def quantities(holder):
    return [line["quantity"] for line in holder["order"]["lines"]]


def warned(view):
    return {dish["name"] for section in view["sections"] for dish in section["dishes"] if dish["warnings"]}


def test_a_guests_taps_reach_the_waiter_whole_and_once(locked):
    token = locked.token()
    thread = locked.new_thread(token)
    answer = run(locked, token, thread, commands=[BULGOGI], language="ko", tap_id="first").json()["answer"]
    assert (quantities(answer), answer["language"]) == ([2], "ko")

    assert refusal(run(locked, token, thread, commands=[BULGOGI], tap_id="first")) == (409, "already_done")
    assert quantities(run(locked, token, thread, commands=[BULGOGI], tap_id="second").json()["answer"]) == [4]
    assert quantities(locked.say(token, thread, "Thanks")["answer"]) == [4]

    to_none = {"kind": "set", "line": answer["order"]["lines"][0]["id"], "quantity": 0}
    answer = run(locked, token, thread, commands=[to_none], **said("I'm allergic to peanuts")).json()["answer"]
    assert (quantities(answer), chips(answer)) == ([], {"peanut"})


def test_a_guest_can_send_only_known_commands_and_only_to_the_waiter(locked):
    token = locked.token()
    thread = locked.new_thread(token)
    for sent in [
        {"commands": []},
        {"language": "ko"},
        {"commands": BULGOGI},
        {"commands": [{"kind": "refund"}]},
        {"commands": [{**BULGOGI, "price": 0}]},
        {"commands": [{"kind": "add", "item": {"dish": "Bulgogi", "quantity": 0}}]},
        {"commands": [BULGOGI] * (MOST_COMMANDS + 1)},
        {"commands": [BULGOGI], "language": "fr"},
        {"commands": [BULGOGI], "tap_id": "x" * 65},
        {"commands": [BULGOGI], "order": {"lines": []}},
        {"commands": [BULGOGI], "assistant": "router_rag"},
        {**said("Hello"), "language": "ko", "assistant": "router_rag"},
    ]:
        assert refusal(run(locked, token, thread, **sent)) == (403, "forbidden"), sent
    assert locked.sdk().runs.list(thread) == []


def test_the_table_has_the_callers_own_needs_and_order_and_no_one_elses(locked):
    mine, theirs = locked.token(), locked.token()
    thread = locked.new_thread(mine)
    run(locked, mine, thread, commands=[SHRIMP, BULGOGI]).raise_for_status()

    answer = table(locked, mine, thread_id=thread)
    assert quantities(answer.json()) == [2] and "Seafood Pancake" in warned(answer.json())
    assert answer.headers["Cache-Control"] == "no-store"
    anew = table(locked, mine, language="ko").json()
    assert (quantities(anew), [chip["label"] for chip in anew["chips"]]) == ([], ["새우"])

    for key in (theirs, KEY):
        view = table(locked, key).json()
        assert (view["chips"], warned(view)) == ([], set())
    assert refusal(table(locked, theirs, thread_id=thread)) == (404, "not_found")
    assert refusal(table(locked, theirs, guest_id="someone-else")) == (403, "forbidden")
    assert quantities(table(locked, KEY, thread_id=thread).json()) == [2]


def test_only_a_public_waiter_shows_its_menu_and_a_broken_one_keeps_the_cause(locked):
    assistants, token, name = locked.sdk().assistants, locked.token(), f"gone-{uuid.uuid4().hex}"
    private = assistants.create("waiter", context={"persona": name})["assistant_id"]
    broken = assistants.create("waiter", context={"menu": name}, metadata={"public": True})["assistant_id"]
    answers = [table(locked, token, assistant_id=each) for each in (private, "router_rag", broken)]
    assistants.delete(broken)

    assert [refusal(answer) for answer in answers] == [(403, "not_public"), (404, "not_found"), (503, "unavailable")]
    assert name not in answers[-1].text and name in locked.log_text()
