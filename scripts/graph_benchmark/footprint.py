"""What a graph costs apart from the model: time, stored bytes and the event loop."""

import asyncio
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from statistics import median

from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph

from tests.support.graphs import said, stored_bytes

from .cases import Case
from .playing import compiled, new_thread, ours, play


def bare_graph() -> StateGraph:
    async def step(state: MessagesState) -> dict:
        return {}

    async def reply(state: MessagesState) -> dict:
        return {"messages": [AIMessage("Hello.")]}

    return StateGraph(MessagesState).add_sequence([*((n, step) for n in "abcd"), reply]).add_edge(START, "a")


def milliseconds_a_turn(name: str | None, cases: list[Case]) -> float:
    """Of our graph, or with no name a bare one. In a new process, so that no other graph has filled the caches."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run_turns, name, cases).result()


def _run_turns(name: str | None, cases: list[Case]) -> float:
    return asyncio.run(_median_turn(ours(name) if name else bare_graph(), cases))


async def _median_turn(builder: StateGraph, cases: list[Case]) -> float:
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
