"""Threads stored by an earlier release open whole. The fixture is what a checkpointer held after one turn: never
regenerate it, and add another for a new format."""

import ast
from pathlib import Path

from tests.support.graphs import Thread
from tests.support.waiter import ordered

STORED = ast.literal_eval((Path(__file__).parent / "threads-format-1.txt").read_text("ascii"))
STORED["order"] = ast.literal_eval((Path(__file__).parent / "order-format-1.txt").read_text("ascii"))


def reopened(name, graph=None):
    thread = Thread(graph or name)
    thread.config["configurable"]["thread_id"] = "stored"
    saver = thread.graph.checkpointer
    saver.storage["stored"][""].update(STORED[name]["checkpoints"])
    saver.writes.update(STORED[name]["writes"])
    saver.blobs.update(STORED[name]["blobs"])
    return thread


async def test_a_waiters_thread_keeps_its_messages_and_its_allergy():
    thread = reopened("waiter")

    dishes = (await thread.say("Can I have the seafood pancake?"))["dishes"]

    assert [dish["name"] for dish in dishes if not dish["offered"]] == ["Seafood Pancake"]
    assert [message.type for message in await thread.messages()] == ["human", "ai"] * 2


async def test_a_waiters_thread_keeps_its_order_with_each_size():
    thread = reopened("order", "waiter")

    answer = await thread.say("and one more soju")

    assert ordered(answer) == {"Braised Short Ribs (large)": 2, "Soju": 2}
    assert answer["order"]["total"] == "108000"


async def test_a_document_thread_keeps_its_steps_and_takes_a_follow_up():
    thread = reopened("react_agent")

    assert [message.type for message in await thread.messages()][:3] == ["human", "ai", "tool"]
    assert "11 at night" in (await thread.say("When does it close?"))["text"]
