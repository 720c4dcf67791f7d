"""A developer's own graphs as targets, in process, beside Hansang's."""

import re
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph.channels import BaseChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.memory import InMemoryStore
from pydantic import PydanticUserError, TypeAdapter

from .graph_import import Graph, graph_at, listed_graphs
from .graph_keys import Properties, UnclearKeyError, answer_in, keys_for
from .loading import Field
from .scenario import Scenario
from .targets import (
    AssistantError,
    LocalTarget,
    Replied,
    Thread,
    chat_graphs,
    chosen_target,
    context_fault,
    run_apart,
)


class FolderTarget:
    """Every graph that the command line can name: Hansang's, those in langgraph.json, and any added by its place."""

    is_local = True

    def __init__(self) -> None:
        ours = {name: f"hansang.graphs.{name}.graph:graph" for name in [*chat_graphs(), "user_simulator"]}
        self._places = {name: place for name, place in listed_graphs().items() if place != ours.get(name)}
        self._loaded: dict[str, tuple[Graph, Properties, Properties]] = {}
        self._conversations: dict[str, Graph] = {}

    @property
    def names(self) -> list[str]:
        return sorted({*chat_graphs(), *self._places})

    def add(self, place: str) -> str:
        """Gives a name for it. A scenario never holds a place, so that reading one never imports what it says."""
        name = re.sub(r"\W+", "-", place)[-64:].strip("-")
        self._places[name] = place
        self._load(name)
        return name

    def vet(self, scenario: Scenario) -> tuple[Field, str] | None:
        if scenario.target not in self.names:
            return ["target"], f"there is no chat graph {scenario.target!r}. There are: {', '.join(self.names)}"
        if scenario.target not in self._places:
            return LocalTarget().vet(scenario)
        graph, inputs, outputs = self._load(scenario.target)
        try:
            keys_for(scenario, inputs, outputs)
        except UnclearKeyError as error:
            return [error.field], error.cause
        return context_fault(graph.context_schema, scenario.context)

    async def reply(self, scenario: Scenario, context: Mapping[str, Any], thread: Thread, line: str) -> Replied:
        if scenario.target not in self._places:
            return await LocalTarget().reply(scenario, context, thread, line)
        graph, inputs, outputs = self._load(scenario.target)
        keys = keys_for(scenario, inputs, outputs)
        if not thread:
            thread = {"id": str(uuid.uuid4())}
            # Never its own checkpointer, which may hold real conversations.
            store = InMemoryStore() if graph.store is None else graph.store
            self._conversations[thread["id"]] = graph.copy({"checkpointer": InMemorySaver(), "store": store})
        said = convert_to_messages(keys.said(line)) if keys.takes_message_objects else keys.said(line)
        graph, started = self._conversations[thread["id"]], time.perf_counter()
        try:
            output = await run_apart(lambda: _turn(graph, {**scenario.input, keys.input: said}, context, thread))
        except AssistantError as error:
            raise AssistantError(f"{error}: {error.__cause__}") from error
        return Replied(keys.reply_in(output), answer_in(output), time.perf_counter() - started, thread)

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        token = chosen_target.set(self)
        try:
            yield
        finally:
            chosen_target.reset(token)
            self._conversations.clear()

    def _load(self, name: str) -> tuple[Graph, Properties, Properties]:
        if name not in self._loaded:
            graph = graph_at(self._places[name])
            self._loaded[name] = graph, _properties(graph, "input_schema"), _properties(graph, "output_schema")
        return self._loaded[name]


async def _turn(graph: Graph, input_: dict[str, Any], context: Mapping[str, Any], thread: Thread) -> dict[str, Any]:
    """What this turn wrote. The thread's other keys still hold an earlier turn's reply."""
    # As on a server, a graph may read its options from either place.
    config: Any = {"configurable": {**context, "thread_id": thread["id"]}}
    values: Any = {}
    updates: list[Any] = []
    async for mode, data in graph.astream(input_, config, context=dict(context), stream_mode=["values", "updates"]):
        if mode == "values":
            values = data
        else:
            updates.append(data)
    if any("__interrupt__" in update for update in updates):
        return {"__interrupt__": True}
    writes = [write for update in updates for node in update.values() for write in _listed(node)]
    written = {key for write in writes if isinstance(write, dict) for key in write}
    return {key: value for key, value in values.items() if key in written} if isinstance(values, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _properties(graph: Graph, which: str) -> Properties:
    """Key by key, since Pydantic can't describe a whole `typing.TypedDict` before Python 3.12."""
    if not isinstance(graph, CompiledStateGraph):
        return {}
    described: dict[str, Any] = {}
    for key, channel in graph.builder.schemas[getattr(graph.builder, which)].items():
        if isinstance(channel, BaseChannel):
            described[key] = {}
            with suppress(PydanticUserError):
                described[key] = TypeAdapter(channel.UpdateType).json_schema()
    return described
