"""A deployed LangGraph assistant as the target."""

import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage
from langgraph_sdk.client import LangGraphClient

from .. import errors
from .scenario import Scenario
from .targets import AssistantError, Replied, Thread, deployment

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RemoteTarget:
    client: LangGraphClient
    explained: Callable[[], AbstractContextManager[None]]
    """Turns a failed request into a `HansangError`."""
    threads: list[str] = field(default_factory=list)

    def vet(self, scenario: Scenario) -> None:
        """Only the deployment knows its assistants and their options."""

    async def reply(self, name: str, context: Mapping[str, Any], thread: Thread, line: str) -> Replied:
        # A deployment's guest memory is real, so no run there names a guest.
        options = {key: value for key, value in context.items() if key != "guest_id"}
        with self.explained():
            if not thread:
                thread = {"id": (await self.client.threads.create(metadata={"simulated": True}))["thread_id"]}
                self.threads.append(thread["id"])
            said: dict[str, Any] = {"messages": [{"role": "user", "content": line}]}
            started = time.perf_counter()
            output = await self.client.runs.wait(thread["id"], name, input=said, context=options, raise_error=False)
        values = output if isinstance(output, dict) else {}
        if failure := values.get("__error__"):
            raise _blamed(failure)
        answer = values.get("answer")
        return Replied(
            _text(values), answer if isinstance(answer, dict) else None, time.perf_counter() - started, thread
        )

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        """Simulations started in this block talk to the deployment. Their threads are deleted after it."""
        with self.explained():
            await self.client.assistants.search(limit=1)
        token = deployment.set(self)
        try:
            yield
        finally:
            deployment.reset(token)
            await self._delete_threads()

    async def _delete_threads(self) -> None:
        try:
            with self.explained():
                for thread in self.threads:
                    await self.client.threads.delete(thread)
        except errors.HansangError as error:
            logger.warning('Threads with the metadata "simulated" were left on the server. %s', error)


def _blamed(failure: Mapping[str, Any]) -> errors.HansangError:
    """As in process, one of our own errors is a service's or a setting's fault, and any other the assistant's."""
    kind, message = str(failure.get("error")), str(failure.get("message"))
    if isinstance(getattr(errors, kind, None), type):
        return errors.HansangError(message)
    return AssistantError(f"it raised {kind}: {message}")


def _text(values: Mapping[str, Any]) -> str:
    last = (values.get("messages") or [None])[-1]
    if isinstance(last, dict) and (last.get("type") or last.get("role")) in ("ai", "assistant"):
        text = str(AIMessage(last.get("content") or "").text)
        if text.strip():
            return text
    raise AssistantError("it gave no reply")
