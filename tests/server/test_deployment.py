"""The graphs as a deployment serves them. On Aegra, turns alternate between two instances."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.cli import hansang
from tests.support.deployment import KEY, turn
from tests.support.graphs import CHAT_GRAPHS

pytestmark = pytest.mark.integration


def from_the_guest(values):
    return [message["content"] for message in values.get("messages", []) if message["type"] == "human"]


@pytest.mark.parametrize("graph", CHAT_GRAPHS)
def test_a_thread_and_its_history_carry_over_between_instances(locked, graph):
    thread, texts = locked.new_thread(KEY), ["안녕하세요", "Can I bring a pet?", "Thank you"]
    streamed = [locked.say(KEY, thread, text, graph, number % 2)["messages"] for number, text in enumerate(texts)]

    state = locked.sdk(instance=1).threads.get_state(thread)["values"]
    assert from_the_guest(state) == texts
    assert [message["id"] for message in state["messages"]] == [message["id"] for message in streamed[-1]]
    history = [from_the_guest(step["values"]) for step in locked.sdk().threads.get_history(thread, limit=100)]
    assert {tuple(asked) for asked in history} == {tuple(texts[:count]) for count in range(4)}


def test_the_owner_runs_the_simulator(locked):
    output = locked.sdk().runs.wait(locked.new_thread(KEY), "user_simulator", input={})
    assert len(output["messages"]) >= 4 and output["result"]["end_reason"] != "error"


@pytest.mark.parametrize("who", ["owner", "guest"])
def test_messages_sent_at_once_are_each_kept_or_refused(locked, who):
    key = KEY if who == "owner" else locked.token()
    thread, texts = locked.new_thread(key), ["I'm allergic to shrimp", "what's good?", "no pork please", "hello"]
    clients = [locked.http(key, number % 2) for number in range(len(texts))]

    def send(client, text):
        return client.post(f"/threads/{thread}/runs/wait", json=turn(text)).status_code

    with ThreadPoolExecutor(len(texts)) as pool:
        statuses = dict(zip(texts, pool.map(send, clients, texts), strict=True))
    kept = from_the_guest(locked.sdk().threads.get_state(thread)["values"])
    assert kept and statuses == {text: 200 if text in kept else 409 for text in texts}
    assert from_the_guest(locked.say(key, thread, "thanks")) == [*kept, "thanks"]


def test_a_thread_takes_the_next_message_after_a_cancel(locked):
    token = locked.token()
    thread, guest = locked.new_thread(token), locked.http(token)
    run = guest.post(f"/threads/{thread}/runs", json=turn("what's good?")).json()["run_id"]
    guest.post(f"/threads/{thread}/runs/{run}/cancel", params={"wait": 1, "action": "interrupt"})
    for _ in range(50):
        if (answer := guest.post(f"/threads/{thread}/runs/wait", json=turn("hello"))).status_code != 409:
            break
        time.sleep(0.1)
    assert from_the_guest(answer.json())[-1] == "hello"


def test_one_deployment_serves_each_restaurants_guests_its_published_menu(locked, tmp_path):
    assistants = {}
    for name, price in (("north", "7.25"), ("south", "9.75"), ("north", "8.50")):
        (tmp_path / "menu.csv").write_text(f"Name,Price,Allergens\nBarley Soup,{price},gluten\n", "utf-8")
        done = hansang(
            "menu", "publish", tmp_path / "menu.csv", "--url", locked.urls[0], "--name", name, HANSANG_API_KEY=KEY
        )
        assert done.returncode == 0, done.stderr
        if name not in assistants:
            made = locked.sdk().assistants.create(
                "waiter", context={"menu": name}, metadata={"public": True}, name=name
            )
            assistants[name] = made["assistant_id"]
        token = locked.token()
        values = locked.say(token, locked.new_thread(token), "How much is the Barley Soup?", assistants[name], 1)
        assert price in values["messages"][-1]["content"]
    offered = locked.http().get("/guests/assistants").json()["assistants"]
    assert {"id": assistants["south"], "graph": "waiter", "title": "south"} in offered


def test_logs_hold_no_key_and_no_message_text(locked):
    secret, token = f"zq{uuid.uuid4().hex}", locked.token()
    text, thread, owners_thread = f"I'm allergic to shrimp, {secret}", locked.new_thread(token), locked.new_thread(KEY)
    reply = locked.say(token, thread, text)["messages"][-1]["content"]
    locked.say(token, locked.new_thread(token), f"Can I bring a pet called {secret}?", "router_rag")
    failing = [
        (token, thread, turn(text, context={"persona": secret})),
        (f"{KEY}-mistyped", thread, turn(text)),
        (KEY, owners_thread, turn(text, "router_rag", context={"collection": "missing"})),
        (KEY, owners_thread, turn(text, context={"top_k": 0})),
        (KEY, owners_thread, turn(text, stream_mode=7)),
        (KEY, locked.new_thread(KEY), turn(input={"messages": [{"content": text}]})),
    ]
    for key, where, body in failing:
        httpx.post(f"{locked.urls[0]}/threads/{where}/runs/stream", json=body, headers={"x-api-key": key}, timeout=60)
    locked.new_thread(KEY)

    logs = locked.log_text()
    assert thread in logs and "CollectionError" in logs
    for private in (secret, KEY, token[-40:], reply[-40:], json.dumps(reply)[-41:-1]):
        assert [line[:2000] for line in logs.splitlines() if private in line] == []
