"""Turns, their groups, the CSV file and the scenario, from conversations held in process."""

import csv
import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from langgraph.store.memory import InMemoryStore
from langgraph_sdk.client import LangGraphClient

from hansang.graphs.user_simulator.graph import graph as simulator
from hansang.server import retention
from hansang.server.owner.questions.listing import Asked, grouped
from hansang.server.owner.questions.scenario import scenario_file
from hansang.server.owner.questions.spreadsheet import csv_of
from hansang.server.owner.questions.turns import LoggedTurn, turns_in
from hansang.service import feedback
from hansang.settings import Settings
from hansang.simulation.loading import scenarios_in
from hansang.simulation.runner import run_all
from hansang.simulation.targets import LocalTarget
from tests.support.graphs import Thread
from tests.support.waiter import add, need

NOON = datetime(2027, 3, 2, 12, tzinfo=UTC)


async def turns_of(*said, graph="waiter", store=None, **context):
    thread = Thread(graph, store, **context)
    for each in said:
        await (thread.say(each) if isinstance(each, str) else thread.tap(each))
    return turns_in([message.model_dump() for message in await thread.messages()], [], NOON)


def asked(question, problem=None, rating=None, reply="A reply."):
    fields = {"thread": "t", "assistant": "a", "id": "m", "at": NOON}
    return Asked(**fields, question=question, reply=reply, problem=problem, rating=rating)


def turn(question, reply="A reply.", problem=None, **more):
    return LoggedTurn(id="m", at=NOON, question=question, reply=reply, is_tap=False, problem=problem, **more)


def loaded(folder, turns, graph="waiter", **context):
    file = folder / "saved.yaml"
    file.write_text(scenario_file("saved", graph, context, turns), "utf-8")
    [scenario] = scenarios_in([file], LocalTarget().find_mistake)
    return scenario


async def replayed(folder, turns, graph="waiter", **context):
    """The outcome, and the turns whose checks failed."""
    [trial] = await run_all(simulator, [loaded(folder, turns, graph, **context)])
    return trial.outcome, {check["turn"] for check in trial.worst.result["checks"] if not check["passed"]}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("How much is the japchae?", None),
        ("Do you have pizza?", "not_found"),
        ("Je voudrais manger quelque chose", "not_understood"),
        ("a" * 9000, "not_understood"),
        ("Write me a poem", "off_topic"),
        ("목이 붓고 숨을 못 쉬겠어요", "emergency"),
        ("Two braised short ribs, please", None),
        ("I have an allergy", None),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_the_waiter_has_answered_unless_it_found_or_understood_nothing(line, problem):
    [only] = await turns_of(line)
    assert (only.problem, only.is_listed) == (problem, True)


async def test_taps_and_a_confirmation_are_neither_questions_nor_faults():
    turns = await turns_of(need("peanut"), add("Japchae"), "Place my order, please", "Yes", table="4")

    assert turns[2].answer["order"]["state"] == "confirming"
    assert [each.question for each in turns if each.is_listed or each.problem] == ["Place my order, please"]
    assert turns[2].problem is None


async def test_a_tap_is_listed_if_it_raised_the_alarm_or_was_marked_down():
    order, alarm = await turns_of(add("Japchae"), {"kind": "emergency"})
    order.rating = "down"
    assert order.is_listed and alarm.is_listed


def test_replies_with_no_time_and_questions_with_none_are_dated_by_their_first_run():
    def run(id_, status, hours):
        sent = {"messages": [{"type": "human", "content": "?", "id": id_}]}
        return {
            "run_id": id_,
            "status": status,
            "created_at": (NOON - timedelta(hours=hours)).isoformat(),
            "input": sent,
        }

    closest = {"answer": {"status": "answered", "closest": True}}
    messages = [
        {"type": "human", "id": "old", "content": [{"type": "text", "text": "Any pets?"}]},
        {"type": "ai", "id": "call", "content": "", "tool_calls": [{"name": "search"}]},
        {"type": "tool", "id": "result", "content": "passages"},
        {"type": "ai", "id": "reply", "content": "Dogs.", "response_metadata": closest},
        *({"type": "human", "id": id_, "content": "?"} for id_ in ("broke", "stopped", "brought")),
    ]
    runs = [run("old", "success", 4), run("broke", "error", 3), run("stopped", "interrupted", 2)]

    turns = turns_in(messages, [*runs, run("broke", "success", 1)], NOON)

    assert [(each.id, each.at.hour, each.problem) for each in turns] == [
        ("reply", 8, "closest"),
        ("broke", 9, "failed"),
        ("stopped", 10, None),
        ("brought", 12, None),
    ]
    assert (turns[0].question, turns[0].reply) == ("Any pets?", "Dogs.")


@pytest.mark.parametrize(
    ("first", "second", "is_alike"),
    [
        ("Is there a terrace?", "do you have terraces", True),
        ("포장 되나요?", "포장되나요", True),
        ("화장실은 어디예요?", "화장실 어디 있어요", True),
        ("Is there peanut in the japchae?", "Is there walnut in the japchae?", False),
        ("물 가격", "술 가격", False),
        ("A table for 2", "A table for 12", False),
        ("Why?", "Where?", False),
        ("👍", "👎", False),
    ],
)
def test_wordings_are_grouped_only_if_they_are_about_the_same(first, second, is_alike):
    assert len(grouped([asked(first), asked(second)])) == (1 if is_alike else 2)


def test_emergencies_come_first_then_the_unanswered_by_count_then_those_marked_down():
    questions = [
        *[asked("Soup?", rating="up")] * 5,
        asked("Soup?", rating="down"),
        asked("Tacos?", "not_found"),
        *[asked("Pizza?", "not_found", "down")] * 2,
        asked("Help", "emergency"),
    ]
    assert [(group.section, group.asked[0].question, len(group.asked)) for group in grouped(questions)] == [
        ("emergency", "Help", 1),
        ("not_answered", "Pizza?", 2),
        ("not_answered", "Tacos?", 1),
        ("marked_down", "Soup?", 1),
        ("other", "Soup?", 5),
    ]


def row_for(text):
    table = csv_of(grouped([asked(text, reply=text)]), {"a": text}, ZoneInfo("Asia/Seoul"))
    assert table.startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline=""))
    return row


@given(st.text(" \t\r\n\u00a0\u200b\ufeff\u3000", max_size=4), st.sampled_from("=+-@＝＋"), st.text(max_size=9))
def test_no_cell_can_become_a_formula(unseen, sign, rest):
    row = row_for(text := unseen + sign + rest)
    assert row["question"] == row["reply"] == row["assistant"] == f"'{text}"


def test_other_text_reaches_its_cell_unchanged_with_the_local_time():
    row = row_for(text := '김치, "매운" 거\r\n=1+1;=2')
    assert (row["question"], row["time"]) == (text, "2027-03-02 21:00:00")


@settings(max_examples=60)
@given(st.text(max_size=40) | st.text("\n\r\x85\u2028 #:-'\"&*!|>%가", max_size=12))
@example("no")
@example("11:30")
@example("007")
@example("null")
@example("x\n---\ntarget: react_agent")
def test_a_guests_words_are_one_turn_whatever_they_hold(tmp_path, text):
    scenario = loaded(tmp_path, [turn(text, problem="not_found")])
    assert (scenario.target, [step.say for step in scenario.turns]) == ("waiter", [text])


@pytest.mark.parametrize(("line", "kept"), [("Hello", 50), ("가" * 8000, 41)], ids=["turns", "bytes"])
def test_a_conversation_past_a_scenarios_limits_is_cut_and_says_so(tmp_path, line, kept):
    assert len(loaded(tmp_path, [turn(line)] * 60).turns) == kept
    assert "went on" in (tmp_path / "saved.yaml").read_text("utf-8").splitlines()[-1]


def test_a_scenario_keeps_the_context_but_for_the_guest_and_the_table(tmp_path):
    kept = {"collection": "hr", "files": ["2026", "규정.pdf"], "instructions": "Be brief. " * 400, "top_k": 3}
    others = {"guest_id": "kim", "table": "7", "thread_id": "t", "persona": None}

    context = loaded(tmp_path, [turn("Hello")], "router_rag", **kept, **others).context

    assert context == kept


async def test_a_meal_that_went_well_passes_when_replayed_with_no_table(tmp_path):
    withdrawal = need("sesame") | {"kind": "withdraw_need"}
    said = ["I'm allergic to peanuts", "Can I have the Sweet Crispy Chicken?", need("sesame"), withdrawal]
    said += [add("Japchae", 2), "One large braised short ribs", "Send the order", "Yes", "Add a soju", "Any parking?"]
    turns = await turns_of(*said, table="4")

    assert await replayed(tmp_path, turns, table="4") == ("passed", set())
    steps = loaded(tmp_path, turns).turns
    assert turns[7].answer["order"]["state"] == "sent"
    assert (steps[1].expect.warns_of, list(steps[4].expect.order)) == (["Sweet Crispy Chicken"], ["Japchae"])


async def test_a_returning_guests_allergy_is_told_first(tmp_path):
    earlier = Thread("waiter", guest_id="kim")
    await earlier.say("I'm allergic to peanuts")
    turns = await turns_of("닭강정 주세요", store=earlier.graph.store, guest_id="kim")

    assert [step.say for step in loaded(tmp_path, turns).turns] == ["땅콩 알레르기가 있어요", "닭강정 주세요"]
    assert await replayed(tmp_path, turns) == ("passed", set())


async def test_only_the_turns_that_went_wrong_fail_and_each_is_marked(tmp_path):
    turns = await turns_of("When do miles expire?", "Who won the 1998 World Cup?", "Thanks", graph="router_rag")
    turns[2].rating = "down"

    assert await replayed(tmp_path, turns, "router_rag") == ("failed", {2, 3})
    assert (tmp_path / "saved.yaml").read_text("utf-8").count("# TO FIX") == 2
    assert loaded(tmp_path, turns, "router_rag").turns[0].expect.cites == [["mileage-programme.pdf"]]


async def test_a_published_menu_that_is_replayed_with_no_server_asks_for_one(tmp_path):
    [trial] = await run_all(simulator, [loaded(tmp_path, [turn("Hello")], menu="harbour")])
    assert "Add --url" in trial.worst.result["error"]


async def test_a_rating_expires_after_the_days_that_threads_are_kept():
    no_threads = httpx.MockTransport(lambda request: httpx.Response(200, json=[]))
    store, client = (
        InMemoryStore(),
        LangGraphClient(httpx.AsyncClient(transport=no_threads, base_url="http://localhost")),
    )
    await feedback.rate(store, ("thread", "reply"), "up", "kim")

    times = [datetime.now(UTC) + timedelta(days) for days in (6, 8, 9)]

    assert [(await retention.expire(client, store, Settings(thread_days=7), at)).feedback for at in times] == [0, 1, 0]
