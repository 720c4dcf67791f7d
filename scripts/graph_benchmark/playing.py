"""Playing conversations on any graph, and timing each turn as a client would."""

import asyncio
import time
import uuid
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler
from langchain_core.outputs import LLMResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.store.memory import InMemoryStore

from hansang.search import catalog, reranking
from tests.support.graphs import said

from .cases import Case


@dataclass(eq=False)
class Timing(AsyncCallbackHandler):
    calls: int = 0
    prompt_tokens: int = 0
    first_word: float = 0
    seconds: float = 0

    async def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        self.calls += 1
        self.prompt_tokens += response.generations[0][0].message.usage_metadata["input_tokens"]


def ours(name: str) -> StateGraph:
    return import_module(f"hansang.graphs.{name}.graph").builder


def compiled(builder: StateGraph) -> Any:
    return builder.compile(checkpointer=InMemorySaver(), store=InMemoryStore())


def new_thread() -> dict[str, Any]:
    return {"configurable": {"thread_id": str(uuid.uuid4())}}


async def timed_turn(graph: Any, text: str, thread: dict[str, Any]) -> Timing:
    timing, start = Timing(), time.perf_counter()
    async for message, _ in graph.astream(said(text), thread | {"callbacks": [timing]}, stream_mode="messages"):
        if not timing.first_word and message.type in ("ai", "AIMessageChunk") and message.text:
            timing.first_word = time.perf_counter() - start
    timing.seconds = time.perf_counter() - start
    return timing


async def play(builder: StateGraph, cases: list[Case], at_once: int) -> list[Timing]:
    # Or a run would get its searches free from the one before.
    catalog._embedded.cache_clear()
    reranking._model()._recent.cache_clear()
    graph, places = compiled(builder), asyncio.Semaphore(at_once)

    async def conversation(case: Case) -> list[Timing]:
        async with places:
            thread = new_thread()
            return [await timed_turn(graph, turn.say, thread) for turn in case.turns]

    return [timing for timings in await asyncio.gather(*map(conversation, cases)) for timing in timings]
