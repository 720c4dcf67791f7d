"""What a graph costs apart from the model: time, stored bytes, the event loop, memory and start-up."""

import json
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph_sdk import get_sync_client

from tests.support.graphs import CHAT_GRAPHS, said, stored_bytes
from tests.support.server import dev_server

from .cases import Case
from .playing import compiled, new_thread, ours, play

BARE_SERVER = """
from langgraph.graph import START, MessagesState, StateGraph

graph = StateGraph(MessagesState).add_node("reply", lambda state: {}).add_edge(START, "reply").compile()
"""


def bare_graph() -> StateGraph:
    async def step(state: MessagesState) -> dict:
        return {}

    async def reply(state: MessagesState) -> dict:
        return {"messages": [AIMessage("Hello.")]}

    return StateGraph(MessagesState).add_sequence([*((n, step) for n in "abcd"), reply]).add_edge(START, "a")


async def milliseconds_a_turn(builder: StateGraph, cases: list[Case]) -> float:
    graph, seconds = compiled(builder), []
    for case in cases:
        thread = new_thread()
        for turn in case.turns:
            start = time.perf_counter()
            await graph.ainvoke(said(turn.say), thread)
            seconds.append(time.perf_counter() - start)
    return 1000 * median(seconds)


async def kilobytes_at_20_and_200_turns(name: str, cases: list[Case]) -> tuple[float, float]:
    graph, thread, sizes = compiled(ours(name)), new_thread(), []
    lines = [turn.say for case in cases for turn in case.turns][:20]
    for line in islice(cycle(lines), 200):
        await graph.ainvoke(said(line), thread, context={"max_turns": 1000})
        sizes.append(stored_bytes(graph.checkpointer) / 1000)
    return sizes[19], sizes[199]


async def slowdown_of_twenty_at_once(name: str, cases: list[Case]) -> float:
    """Time in conversations when twenty run together, over that of the same twenty one at a time."""
    twenty = list(islice(cycle(cases), 20))
    together, alone = [sum(turn.seconds for turn in await play(ours(name), twenty, at_once)) for at_once in (20, 1)]
    return together / alone


def server_start_and_memory() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as bare:
        Path(bare, "bare.py").write_text(BARE_SERVER, "utf-8")
        config = {"dependencies": ["."], "graphs": {"bare": "./bare.py:graph"}}
        Path(bare, "langgraph.json").write_text(json.dumps(config), "utf-8")
        with dev_server(HANSANG_HOME=home) as url:
            client = get_sync_client(url=url, api_key=None)
            for name in CHAT_GRAPHS:
                client.runs.wait(None, name, input=said("When do miles expire?"))
            time.sleep(2)
            memory = max(child.memory_info().rss for child in psutil.Process().children(recursive=True)) / 1e6
        return {
            "idle server, MB": memory,
            "warm start, s": median(_seconds_to_start(HANSANG_HOME=home) for _ in range(3)),
            "bare graph's start, s": median(_seconds_to_start(folder=bare) for _ in range(3)),
        }


def _seconds_to_start(**options: str) -> float:
    start = time.perf_counter()
    with dev_server(**options):
        return time.perf_counter() - start
