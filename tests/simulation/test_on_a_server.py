"""The simulator under the real server, and `--url` against it."""

import json

import pytest
from langgraph_sdk import get_sync_client

from hansang.menu import published
from hansang.menu.model import Dish, Menu, Price
from tests.simulation.own_graphs import SOURCE, TWO_TURNS
from tests.support.cli import hansang
from tests.support.graphs import said
from tests.support.server import ROOT, dev_server, free_port

pytestmark = pytest.mark.integration

KEY = "owner-key-0123456789-0123456789-0123456789"
COUNTER = """
from langgraph.graph import MessagesState, StateGraph

def count(state):
    if state["messages"][-1].text == "break":
        raise KeyError("oops")
    return {"messages": [("ai", [{"type": "text", "text": f"message {len(state['messages'])}"}])]}

graph = StateGraph(MessagesState).add_node(count).set_entry_point("count").compile()
"""
DEPLOYED = """
{name: foreign, target: counter, turns: [one, {say: two, expect: {says: message 3}}]}
---
{name: crash, target: counter, turns: [break]}
---
{name: unknown, target: nobody, turns: [hi]}
---
{name: no-collection, target: router_rag, context: {collection: nope}, turns: ['When do miles expire?']}
---
name: cited
target: router_rag
turns: ['When do miles expire?']
always: {cites: mileage-programme.pdf, grounded: true}
---
name: allergy
target: waiter
context: {guest_id: regular}
turns: [I'm allergic to walnuts., {say: 'Can I have the Hotteok?', expect: {warns_of: Hotteok, suits: walnut}}]
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    config = json.loads((ROOT / "langgraph.json").read_text("utf-8"))
    config["graphs"]["counter"] = "./counter.py:graph"
    config["graphs"] |= {name: f"./library.py:{name}" for name in ("desk", "narrow", "other_answer")}
    (folder / "library.py").write_text(SOURCE, encoding="utf-8")
    (folder / "langgraph.json").write_text(json.dumps(config), encoding="utf-8")
    (folder / "counter.py").write_text(COUNTER, encoding="utf-8")
    with dev_server(folder=folder, HANSANG_API_KEY=KEY) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    client = get_sync_client(url=url, api_key=KEY)
    client.runs.wait(None, "waiter", input=said("I'm allergic to sesame."), context={"guest_id": "regular"})
    return client


def memories(client):
    return [item["value"] for item in client.store.search_items(["guests"], limit=100)["items"]]


def test_a_simulated_guest_neither_reads_nor_writes_a_real_guests_memory(client):
    before = memories(client)
    turns = [
        {"say": "Can I have the Bulgogi?", "expect": {"offers": "Bulgogi"}},
        "I'm allergic to walnuts.",
        {"say": "Can I have the Hotteok?", "expect": {"warns_of": "Hotteok"}},
    ]
    scenario = {"target": "waiter", "context": {"guest_id": "regular"}, "turns": turns}

    output = client.runs.wait(None, "user_simulator", input={"scenario": scenario}, context={"guest_id": "regular"})

    assert output["result"]["passed"], output["result"]
    assert before and memories(client) == before


def test_the_target_and_the_checks_read_a_published_menu(client):
    menu = Menu(dishes=(Dish(name="Moon Cake", prices=(Price(amount=7),)),))
    for namespace, value in published.items_holding(published.contents_of(menu)):
        client.store.put_item(namespace, "cakes", value)
    always = {"prices": {"Moon Cake": 7}, "suits": "pork"}
    scenario = {
        "target": "waiter",
        "context": {"menu": "cakes"},
        "turns": ["How much is the Moon Cake?"],
        "always": always,
    }

    result = client.runs.wait(None, "user_simulator", input={"scenario": scenario})["result"]

    assert [check["passed"] for check in result["checks"]] == [True, True]


def test_only_the_conversation_streams_and_the_thread_can_be_used_again(client):
    thread = client.threads.create()["thread_id"]
    scenario = {"target": "react_agent", "turns": ["When do miles expire?", "Thanks!"]}
    modes = ["messages-tuple", "custom"]

    events = list(
        client.runs.stream(
            thread, "user_simulator", input={"scenario": scenario}, stream_mode=modes, stream_subgraphs=True
        )
    )
    again = client.runs.wait(thread, "user_simulator", input={})

    assert {event.event for event in events} == {"metadata", "messages"}
    assert [event.data[0]["type"] for event in events if event.event == "messages"] == ["human", "ai"] * 2
    assert again["result"]["passed"] and again["messages"][0]["content"] == "안녕하세요."
    assert len(client.threads.get_state(thread)["values"]["messages"]) == len(again["messages"]) == 10


def test_any_deployed_assistant_can_be_tested_and_nothing_is_left_behind(client, url, tmp_path):
    (tmp_path / "deployed.yaml").write_text(DEPLOYED, encoding="utf-8")
    before = memories(client)

    done = hansang("simulate", tmp_path, "--url", url, "--json", HANSANG_API_KEY=KEY)

    report = json.loads(done.stdout)
    assert {scenario["name"]: scenario["outcome"] for scenario in report["scenarios"]} == {
        "foreign": "passed",
        "crash": "failed",
        "unknown": "error",
        "no-collection": "error",
        "cited": "passed",
        "allergy": "passed",
    }
    assert (done.returncode, report["checks_not_run"]) == (1, 1)
    assert memories(client) == before and client.threads.search(metadata={"simulated": True}) == []


def test_a_deployed_graph_need_not_take_messages(url, tmp_path):
    others = [
        "{name: plain, target: narrow, turns: [maps], always: {says: MAPS}}",
        "{name: unclear, target: desk, turns: [maps]}",
        "{name: paused, target: desk, input_key: question, output_key: answer, context: {greeting: Hi}, turns: [wait]}",
        "{name: vacuous, target: other_answer, turns: [Hi], always: {never_offers: Hotteok}}",
    ]
    (tmp_path / "own.yaml").write_text("\n---\n".join([TWO_TURNS, *others]), encoding="utf-8")

    done = hansang("simulate", tmp_path, "--url", url, "--json", HANSANG_API_KEY=KEY)

    outcomes = {scenario["name"]: scenario["outcome"] for scenario in json.loads(done.stdout)["scenarios"]}
    assert outcomes == {
        "own-1": "passed",
        "plain": "passed",
        "unclear": "error",
        "paused": "error",
        "vacuous": "failed",
    }
    assert "--input-key" in done.stdout and "interrupt" in done.stdout


def test_a_server_that_is_down_or_locked_is_one_line_not_a_report_of_failures(url):
    down = hansang("simulate", "--url", f"http://127.0.0.1:{free_port()}")
    locked = hansang("simulate", "--url", url)

    assert (down.returncode, down.stdout, locked.returncode, locked.stdout) == (1, "", 1, "")
    assert "Can't reach" in down.stderr and "owner's key" in locked.stderr
