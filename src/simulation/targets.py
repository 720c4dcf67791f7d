"""The assistant under test. It is one of Hansang's graphs, unless the command line names another."""

import asyncio
import contextvars
import copy
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, get_type_hints

import langsmith
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore, GetOp, Op, Result
from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel, ValidationError
from typing_extensions import TypedDict

from ..errors import HansangError, MenuError
from ..menu import published
from .loading import FieldPath, first_fault, suggestion
from .scenario import Scenario

logger = logging.getLogger(__name__)


class TargetThread(TypedDict, total=False):
    """What a target needs to continue a conversation. The simulator keeps it in its state. It is empty at first."""

    id: str
    """The thread's id, for a target that stores the conversation itself."""
    state: dict[str, Any]
    """The whole state of one of Hansang's graphs."""
    memory: list[list[Any]]
    """The namespace, key and value of each item that the graph has stored."""


class AssistantError(HansangError):
    """The assistant itself failed. Any other error comes from the simulator or a service."""


@dataclass(frozen=True)
class TargetReply:
    text: str
    answer: dict[str, Any] | None
    seconds: float
    thread: TargetThread


class Target(Protocol):
    @property
    def is_local(self) -> bool:
        """True if it uses the same menu and documents as the checks."""

    def find_mistake(self, scenario: Scenario) -> tuple[FieldPath, str] | None:
        """Return a mistake in the scenario's target or context, if there is one. This call blocks."""

    async def reply(
        self, scenario: Scenario, context: Mapping[str, Any], thread: TargetThread, line: str
    ) -> TargetReply: ...


chosen_target: contextvars.ContextVar[Target | None] = contextvars.ContextVar("chosen_target", default=None)
"""The command line sets this. It is not in state or context, so nothing sent over the API can change it."""


@dataclass(frozen=True)
class LocalTarget:
    store: BaseStore | None = None
    """The server's store. Only published menus are read from it."""
    is_local = True

    def find_mistake(self, scenario: Scenario) -> tuple[FieldPath, str] | None:
        if scenario.target not in chat_graphs():
            return ["target"], f"there is no chat graph {scenario.target!r}. There are: {', '.join(chat_graphs())}"
        for field in ("input", "input_key", "output_key"):
            if getattr(scenario, field) not in ({}, None, "messages"):
                return [field], f"this is for a graph of your own, and {scenario.target} is Hansang's"
        return find_context_mistake(_with_whole_state(scenario.target).context_schema, scenario.context)

    async def reply(
        self, scenario: Scenario, context: Mapping[str, Any], thread: TargetThread, line: str
    ) -> TargetReply:
        memory = _TemporaryStore(self.store)
        for namespace, key, value in thread.get("memory", []):
            await memory.aput(tuple(namespace), key, value)
        graph = (await asyncio.to_thread(_with_whole_state, scenario.target)).copy({"store": memory})
        state = thread.get("state", {})
        state = {**state, "messages": [*state.get("messages", []), HumanMessage(line, id=str(uuid.uuid4()))]}
        started = time.perf_counter()
        try:
            state = await run_isolated(lambda: graph.ainvoke(state, context=dict(context)))
        except MenuError:
            if self.store is None and (name := context.get("menu")) not in (None, published.SAMPLE_NAME):
                raise MenuError(f"The menu {name!r} is kept by the server that has it published. Add --url.") from None
            raise
        seconds = time.perf_counter() - started
        last = state["messages"][-1]
        if not isinstance(last, AIMessage) or not last.text.strip():
            raise AssistantError("it gave no reply")
        kept = [[item.namespace, item.key, item.value] for item in await memory.asearch((), limit=1000)]
        return TargetReply(str(last.text), state.get("answer"), seconds, {"state": state, "memory": kept})


@cache
def chat_graphs() -> list[str]:
    found = (Path(__file__).parents[1] / "graphs").glob("*/graph.py")
    return sorted(file.parent.name for file in found if file.parent.name != "user_simulator")


@cache
def _with_whole_state(name: str) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Compile the graph to take and return all its state, so that it continues a thread with no checkpointer."""
    graph = import_module(f"..graphs.{name}.graph", __package__).graph
    builder = copy.copy(graph.builder)
    builder.input_schema = builder.output_schema = builder.state_schema
    whole: CompiledStateGraph[Any, Any, Any, Any] = builder.compile(name=name).with_config(graph.config)
    return whole


def find_context_mistake(schema: type[Any] | None, context: Mapping[str, Any]) -> tuple[FieldPath, str] | None:
    """Check the context against the graph's schema. A graph with no schema accepts any context."""
    if schema is None:
        return None
    known = list(schema.model_fields if issubclass(schema, BaseModel) else get_type_hints(schema))
    if unknown := [key for key in context if key not in known]:
        return ["context", unknown[0]], f"there is no such option. {suggestion(unknown[0], known)}"
    try:
        schema(**context)
    except ValidationError as error:
        field, cause = first_fault(error)
        return ["context", *field], cause
    except TypeError as error:
        # A dataclass that lacks a value.
        return ["context"], str(error)
    return None


async def run_isolated(run: Callable[[], Awaitable[Any]]) -> Any:
    """Run the graph under test, sharing only the trace.

    Otherwise a graph called from a node inherits its checkpointer, store, identity and stream through context
    variables.
    """
    trace = langsmith.get_current_run_tree()

    async def traced() -> Any:
        with langsmith.tracing_context(parent=trace):
            return await run()

    try:
        return await asyncio.create_task(traced(), context=contextvars.Context())
    except HansangError:
        raise
    except Exception as error:
        logger.exception("The graph under test failed.")
        raise AssistantError(f"it raised {type(error).__name__}") from error


class _TemporaryStore(InMemoryStore):
    """A store with its own guest memory. It reads published menus from the real store."""

    def __init__(self, real: BaseStore | None) -> None:
        super().__init__()
        self._real = real

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        results: list[Result] = []
        for op in ops:
            if (
                self._real is not None
                and isinstance(op, GetOp)
                and op.namespace in (published.STAMPS, published.CONTENTS)
            ):
                results.append(await self._real.aget(op.namespace, op.key))
            else:
                results.extend(await super().abatch([op]))
        return results
