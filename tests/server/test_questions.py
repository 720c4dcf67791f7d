"""Ratings and the owner's questions, on both engines."""

import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from hansang.service import feedback
from tests.support.cli import hansang
from tests.support.deployment import KEY, refusal
from tests.support.graphs import said
from tests.support.published_menus import menu_name, put_menu
from tests.support.questions import Visit, own_assistant
from tests.support.waiter import add

pytestmark = pytest.mark.integration


@pytest.fixture
def assistant(locked):
    with own_assistant(locked) as id_:
        yield id_


def listed(server, assistant, **query):
    answer = server.http(KEY, instance=1).get("/owner/questions", params={"assistant": assistant, **query})
    groups = answer.raise_for_status().json()["groups"]
    return [(group["section"], [(one["question"], one["problem"]) for one in group["asked"]]) for group in groups]


def stored_ratings(server, visit):
    items = server.sdk().store.search_items(feedback.FEEDBACK, filter={"thread": visit.thread})["items"]
    return [item["value"] for item in items]


def test_a_day_lists_its_questions_with_the_unanswered_and_the_marked_down_first(locked, assistant):
    first, second = Visit(locked, assistant), Visit(locked, assistant)
    first.say("Any parking?")
    first.rate(first.say("What do you recommend?"), "down")
    first.run({"commands": [add("Japchae")]})
    first.say("Do you have pizza?")
    second.say("pizza?")
    for sent, context in ((said("Is it open?"), {"menu": "unpublished"}), ({"messages": [{"role": "?"}]}, {})):
        locked.sdk().runs.wait(second.thread, assistant, input=sent, context=context, raise_error=False)
    simulated = locked.sdk().threads.create(metadata={"simulated": True})["thread_id"]
    locked.say(KEY, simulated, "Do you have pizza?", assistant)

    assert listed(locked, assistant, days=2) == [
        ("not_answered", [("pizza?", "not_found"), ("Do you have pizza?", "not_found")]),
        ("not_answered", [("Is it open?", "failed")]),
        ("marked_down", [("What do you recommend?", None)]),
        ("other", [("Any parking?", None)]),
    ]
    table = locked.http(KEY).get("/owner/questions.csv", params={"assistant": assistant, "days": 2}).content
    rows = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert [(row["times_asked"], row["rating"]) for row in rows][1:4] == [("2", ""), ("1", ""), ("1", "down")]


def test_a_question_belongs_to_the_owners_local_day(locked, assistant):
    visit = Visit(locked, assistant)
    visit.say("Any parking?")
    at = datetime.fromisoformat(locked.http(KEY).get(f"/owner/conversations/{visit.thread}").json()[0]["at"])
    # These two never share a date.
    days = {zone: at.astimezone(ZoneInfo(zone)).date() for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago")}

    for zone in days:
        assert [day for day in days.values() if listed(locked, assistant, zone=zone, day=day)] == [days[zone]]


@pytest.mark.parametrize("query", [{"zone": "Asia"}, {"zone": "../Seoul"}, {"day": "9999-12-31"}, {"days": 32}])
def test_a_bad_period_is_refused_by_name(locked, query):
    answer = locked.http(KEY).get("/owner/questions", params=query)
    assert answer.status_code == 422 and next(iter(query)) in answer.text


def test_a_rating_is_replaced_and_withdrawn_and_fits_only_a_reply_in_ones_own_thread(locked, assistant):
    visit, other = Visit(locked, assistant), Visit(locked, assistant)
    reply, others_reply = visit.say("Any parking?"), other.say("Any parking?")
    question = locked.sdk().threads.get_state(visit.thread)["values"]["messages"][0]["id"]

    for rating, kept in (("up", ["up"]), ("down", ["down"]), ("none", []), ("none", [])):
        assert visit.rate(reply, rating).status_code == 204
        assert [(each["format"], each["rating"]) for each in stored_ratings(locked, visit)] == [(1, k) for k in kept]
    for id_ in (question, others_reply, "nothing"):
        assert refusal(visit.rate(id_, "up")) == (404, "not_found")
    other.thread = visit.thread
    assert refusal(other.rate(reply, "up")) == (404, "not_found")


def test_a_deleted_thread_leaves_no_words_and_erasing_its_guest_leaves_no_rating(locked, assistant):
    visit, other = Visit(locked, assistant), Visit(locked, assistant)
    visit.rate(visit.say("Do you have pizza?"), "down")
    other.rate(other.say("Any parking?"), "up")

    locked.sdk(visit.token).threads.delete(visit.thread)

    assert listed(locked, assistant, days=2) == [("other", [("Any parking?", None)])]
    assert refusal(locked.http(KEY).get(f"/owner/conversations/{visit.thread}/scenario")) == (404, "not_found")
    assert not [word for word in ("pizza", visit.guest) if word in str(stored_ratings(locked, visit))]
    assert locked.http(KEY).delete(f"/guests/{visit.guest}").json()["feedback"] == 1
    assert (len(stored_ratings(locked, visit)), len(stored_ratings(locked, other))) == (0, 1)


def test_the_scenario_of_a_published_menus_table_runs_on_the_server_and_sends_no_order(locked, tmp_path):
    owner, file = locked.http(KEY), tmp_path / "saved.yaml"
    with menu_name(locked) as name, own_assistant(locked, menu=name, table=name) as assistant:
        put_menu(locked, name, "Acorn Jelly", "Barley Tea").raise_for_status()
        thread = locked.new_thread(KEY)
        for line in ("Tell me about the acorn jelly", "Two barley teas, please", "Send the order", "Yes"):
            locked.say(KEY, thread, line, assistant)
        file.write_bytes(owner.get(f"/owner/conversations/{thread}/scenario").content)

        done = hansang("simulate", file, "--url", locked.urls[0], "--out", tmp_path, HANSANG_API_KEY=KEY)

        assert done.returncode == 0 and "1 passed" in done.stderr, done.stdout
        assert "Barley Tea: 2" in file.read_text("utf-8")
        assert [order["table"] for order in owner.get("/owner/orders").json()].count(name) == 1
