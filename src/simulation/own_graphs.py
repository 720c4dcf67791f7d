"""Tests a developer's own graphs in this process, as well as Hansang's."""

import re
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from langgraph.channels import BaseChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.memory import InMemoryStore
from pydantic import PydanticUserError, TypeAdapter

from .graph_import import Graph, import_graph, listed_graphs
from .graph_keys import Properties, UnclearKeyError, answer_in, keys_for
from .loading import FieldPath
from .scenario import Scenario
from .targets import (
    AssistantError,
    LocalTarget,
    TargetReply,
    TargetThread,
    chat_graphs,
    chosen_target,
    find_context_mistake,
    run_isolated,
)


class FolderTarget:
    """Runs any graph that the command line can name: ours, one in langgraph.json, or one given by location."""

    is_local = True

    def __init__(self) -> None:
        ours = {name: f"hansang.graphs.{name}.graph:graph" for name in [*chat_graphs(), "user_simulator"]}
        self._locations = {name: location for name, location in listed_graphs().items() if location != ours.get(name)}
        self._loaded: dict[str, tuple[Graph, Properties, Properties]] = {}
        self._conversations: dict[str, Graph] = {}

    @property
    def names(self) -> list[str]:
        return sorted({*chat_graphs(), *self._locations})

    def add(self, location: str) -> str:
        """Add a graph and return its name. Scenarios hold only names, so that loading one never imports code."""
        name = re.sub(r"\W+", "-", location)[-64:].strip("-")
        self._locations[name] = location
        self._load(name)
        return name

    def find_mistake(self, scenario: Scenario) -> tuple[FieldPath, str] | None:
        if scenario.target not in self.names:
            return ["target"], f"there is no chat graph {scenario.target!r}. There are: {', '.join(self.names)}"
        if scenario.target not in self._locations:
            return LocalTarget().find_mistake(scenario)
        graph, inputs, outputs = self._load(scenario.target)
        try:
            keys_for(scenario, inputs, outputs)
        except UnclearKeyError as error:
            return [error.field], error.cause
        return find_context_mistake(graph.context_schema, scenario.context)

    async def reply(
        self, scenario: Scenario, context: Mapping[str, Any], thread: TargetThread, line: str
    ) -> TargetReply:
        if scenario.target not in self._locations:
            return await LocalTarget().reply(scenario, context, thread, line)
        graph, inputs, outputs = self._load(scenario.target)
        keys = keys_for(scenario, inputs, outputs)
        if not thread:
            thread = {"id": str(uuid.uuid4())}
            # Never use its own checkpointer, which may hold real conversations.
            store = InMemoryStore() if graph.store is None else graph.store
            self._conversations[thread["id"]] = graph.copy({"checkpointer": InMemorySaver(), "store": store})
        input_ = {**scenario.input, keys.input: keys.input_in_process(line)}
        graph, started = self._conversations[thread["id"]], time.perf_counter()
        try:
            output = await run_isolated(lambda: _turn(graph, input_, context, thread))
        except AssistantError as error:
            raise AssistantError(f"{error}: {error.__cause__}") from error
        return TargetReply(keys.reply_in(output), answer_in(output), time.perf_counter() - started, thread)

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
            graph = import_graph(self._locations[name])
            self._loaded[name] = graph, _properties(graph, "input_schema"), _properties(graph, "output_schema")
        return self._loaded[name]


async def _turn(
    graph: Graph, input_: dict[str, Any], context: Mapping[str, Any], thread: TargetThread
) -> dict[str, Any]:
    """Run a turn and return only the keys that it wrote. The other keys may still hold an earlier reply."""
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
    """Describe each key separately, since Pydantic can't describe a `typing.TypedDict` before Python 3.12."""
    if not isinstance(graph, CompiledStateGraph):
        return {}
    described: dict[str, Any] = {}
    for key, channel in graph.builder.schemas[getattr(graph.builder, which)].items():
        if isinstance(channel, BaseChannel):
            described[key] = {}
            with suppress(PydanticUserError):
                described[key] = TypeAdapter(channel.UpdateType).json_schema()
    return described
