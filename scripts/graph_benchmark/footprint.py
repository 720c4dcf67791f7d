"""What a graph costs apart from the model: time, stored bytes and the event loop."""

import asyncio
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from statistics import median
from typing import NamedTuple

from langgraph.graph import StateGraph

from tests.support.graphs import said, stored_bytes

from .. import bare_graph
from .cases import Case
from .playing import compiled, new_thread, ours, play


class Cost(NamedTuple):
    """The median milliseconds of a turn."""

    clock: float
    cpu: float


def milliseconds_a_turn(name: str | None, cases: list[Case]) -> dict[str, Cost]:
    """Time our graph, or a bare one if there is no name. A new process is used, so that the caches are empty."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run_turns, name, cases).result()


def _run_turns(name: str | None, cases: list[Case]) -> dict[str, Cost]:
    return asyncio.run(_median_costs(ours(name) if name else bare_graph.builder, cases))


async def _median_costs(builder: StateGraph, cases: list[Case]) -> dict[str, Cost]:
    """Time each message. If a conversation's last reply has buttons, also time a tap on the first."""
    graph, costs = compiled(builder), defaultdict(list)

    async def run(kind: str, given: dict, thread: dict) -> dict:
        clock, cpu = time.perf_counter(), time.process_time()
        output = await graph.ainvoke(given, thread)
        costs[kind].append((1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - cpu)))
        return output.get("answer") or {}

    for case in cases:
        thread = new_thread()
        answers = [await run("message", said(turn.say), thread) for turn in case.turns]
        for choice in answers[-1].get("choices", [])[:1]:
            await run("tap", {"commands": choice["commands"]}, thread)
    return {kind: Cost(*map(median, zip(*times, strict=True))) for kind, times in costs.items()}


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
