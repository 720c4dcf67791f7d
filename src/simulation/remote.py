"""Tests an assistant that is deployed on a LangGraph server."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from langgraph_sdk.client import LangGraphClient

from .. import errors
from .assistant_schemas import schemas_of
from .graph_keys import GraphKeys, answer_in, keys_for
from .scenario import Scenario
from .targets import AssistantError, TargetReply, TargetThread, chosen_target

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RemoteTarget:
    client: LangGraphClient
    explained: Callable[[], AbstractContextManager[None]]
    """Turns a failed request into a `HansangError`."""
    threads: list[str] = field(default_factory=list)
    schemas: dict[str, dict[str, Any]] = field(default_factory=dict)
    is_local = False

    def find_mistake(self, scenario: Scenario) -> None:
        """Find nothing, because only the server knows its assistants and their options."""

    async def reply(
        self, scenario: Scenario, context: Mapping[str, Any], thread: TargetThread, line: str
    ) -> TargetReply:
        # A deployment's guest memory is real, so no run there names a guest.
        options = {key: value for key, value in context.items() if key != "guest_id"}
        with self.explained():
            keys = await self._keys(scenario)
            if not thread:
                thread = {"id": (await self.client.threads.create(metadata={"simulated": True}))["thread_id"]}
                self.threads.append(thread["id"])
            input_value: dict[str, Any] = {**scenario.input, keys.input: keys.input_value(line)}
            started = time.perf_counter()
            output = await self.client.runs.wait(
                thread["id"], scenario.target, input=input_value, context=options, raise_error=False
            )
        values = output if isinstance(output, dict) else {}
        if failure := values.get("__error__"):
            raise _error_for(failure)
        return TargetReply(keys.reply_in(values), answer_in(values), time.perf_counter() - started, thread)

    async def _keys(self, scenario: Scenario) -> GraphKeys:
        if scenario.target not in self.schemas:
            self.schemas[scenario.target] = await schemas_of(scenario.target, self.client)
        schemas = self.schemas[scenario.target]
        # A server can't describe every input and output, but it lists the state's keys.
        given = (schemas.get(name) or schemas.get("state_schema") or {} for name in ("input_schema", "output_schema"))
        return keys_for(scenario, *(schema.get("properties", {}) for schema in given))

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        """Simulations started in this block talk to the deployment. Their threads are deleted after it."""
        with self.explained():
            await self.client.assistants.search(limit=1)
        token = chosen_target.set(self)
        try:
            yield
        finally:
            chosen_target.reset(token)
            await self._delete_threads()

    async def _delete_threads(self) -> None:
        try:
            with self.explained():
                for thread in self.threads:
                    await self.client.threads.delete(thread)
        except errors.HansangError as error:
            logger.warning('Threads with the metadata "simulated" were left on the server. %s', error)


def _error_for(failure: Mapping[str, Any]) -> errors.HansangError:
    """As in process, a Hansang error means a service or a setting failed. Any other is the assistant's fault."""
    kind, message = str(failure.get("error")), str(failure.get("message"))
    if isinstance(getattr(errors, kind, None), type):
        return errors.HansangError(message)
    return AssistantError(f"it raised {kind}: {message}")
