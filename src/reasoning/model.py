"""The chat model and the ways that we call it. A call that fails always raises `ModelError`."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langgraph.constants import TAG_NOSTREAM
from pydantic import BaseModel, ValidationError

from ..errors import ModelError
from ..providers.errors import BROKE_OFF, CUT_OFF, MALFORMED, REFUSED, TOO_LONG, status_of, to_model_error
from ..providers.names import OLLAMA, SUPPORTED, Provider
from ..settings import Settings, settings
from .clients import client_for
from .decisions import BoundModel, decision_json, for_decision
from .thinking import with_prompt_digest, without_stale_thinking
from .usage import count_call

Decision = TypeVar("Decision", bound=BaseModel)
ToolSchema = dict[str, Any]
Listener = Callable[[str], Awaitable[None]]

# The clients raise no error for these.
_FAILED_FINISH_REASONS = {
    "refusal": REFUSED,
    "content_filter": REFUSED,
    "length": CUT_OFF,
    "context_exceeded": TOO_LONG,
    "error": BROKE_OFF,
}
FIRST_PAUSE = 0.5


@dataclass(frozen=True)
class ChatModel:
    name: str | None = None
    """The model's name. The default is HANSANG_MODEL."""
    chosen: Settings | None = None
    """The settings to use. By default they come from the environment."""

    async def decide(self, schema: type[Decision], prompt: Sequence[BaseMessage]) -> Decision:
        """Ask for structured output of the given type. It is never streamed to the client."""
        client = await asyncio.to_thread(self._client, False)
        reply = await self._call(*for_decision(client, self._provider, schema, prompt), streamed=False)
        try:
            return schema.model_validate_json(decision_json(reply))
        except ValidationError:
            raise ModelError(MALFORMED) from None

    async def draft(self, prompt: Sequence[BaseMessage]) -> str:
        """Ask for text without streaming it, so that code can check it before anyone sees it."""
        return str((await self.say(prompt, streamed=False)).text).strip()

    async def say(
        self, prompt: Sequence[BaseMessage], tools: Sequence[ToolSchema] = (), *, streamed: bool = True
    ) -> AIMessage:
        """Ask for text or tool calls. By default the text streams to the client as it is written."""
        return await self._reply(prompt, tools, streamed)

    async def say_to(
        self, listener: Listener, prompt: Sequence[BaseMessage], tools: Sequence[ToolSchema] = ()
    ) -> AIMessage:
        """As `say`, but the text goes to `listener` as it is written, and not to the client."""
        return await self._reply(prompt, tools, True, listener)

    def prepare(self) -> None:
        """Create the clients now, so that the first turn doesn't wait for them. This call blocks."""
        for streamed in (True, False):
            self._client(streamed)

    @property
    def _settings(self) -> Settings:
        return self.chosen or settings()

    @property
    def _provider(self) -> Provider:
        return self._settings.provider_and_name(self.name)[0]

    def _client(self, streamed: bool) -> BaseChatModel:
        return client_for(self._settings, *self._settings.provider_and_name(self.name), streamed)

    async def _reply(
        self,
        prompt: Sequence[BaseMessage],
        tools: Sequence[ToolSchema],
        streamed: bool,
        listener: Listener | None = None,
    ) -> AIMessage:
        client = await asyncio.to_thread(self._client, streamed)
        model, prompt = client.bind_tools(tools) if tools else client, without_stale_thinking(prompt, tools)
        reply = await self._call(model, prompt, streamed=streamed and not listener, listener=listener)
        return with_prompt_digest(reply, prompt, tools)

    async def _call(
        self, model: BoundModel, prompt: Sequence[BaseMessage], *, streamed: bool, listener: Listener | None = None
    ) -> AIMessage:
        chosen, parts = self._settings, []
        # A client's own timeout is for each read, so a server that sends very slowly would never reach it.
        deadline = asyncio.get_running_loop().time() + chosen.model_timeout * (chosen.model_retries + 2)
        model = model.with_config(tags=[] if streamed else [TAG_NOSTREAM])
        async with aclosing(self._parts(model, list(prompt), bool(listener))) as arriving:
            while part := await self._next(arriving, deadline):
                parts.append(part)
                if listener and part.text:
                    await listener(part.text)
        if not parts:
            raise ModelError(BROKE_OFF)
        reply: AIMessage = parts[0] + parts[1:] if parts[1:] else parts[0]
        count_call(reply)
        if fault := _fault_in(reply, self._provider):
            raise ModelError(fault)
        return reply

    async def _next(self, arriving: AsyncIterator[AIMessage], deadline: float) -> Any:
        """Wait for the next part. Only the client runs here, so a listener's error is never a `ModelError`."""
        try:
            async with asyncio.timeout_at(deadline):
                return await anext(arriving, None)
        except Exception as error:
            raise to_model_error(error, self._provider, self._settings) from None

    async def _parts(
        self, model: BoundModel, prompt: list[BaseMessage], in_chunks: bool
    ) -> AsyncGenerator[AIMessage, None]:
        # Every other client retries by itself.
        retries = self._settings.model_retries if self._provider == OLLAMA else 0
        for tried in count():
            try:
                if in_chunks:
                    async for chunk in model.astream(prompt):
                        yield chunk
                else:
                    yield await model.ainvoke(prompt)
                return
            except Exception as error:
                status = status_of(error) or 0
                if tried == retries or not (status == 429 or status >= 500):
                    raise
            await asyncio.sleep(FIRST_PAUSE * 2**tried)


def _fault_in(reply: AIMessage, provider: Provider) -> str | None:
    about = reply.response_metadata
    if about.get("prompt_feedback", {}).get("block_reason"):
        return REFUSED
    finish_reason = about.get("normalized_finish_reason") or about.get("done_reason") or about.get("finish_reason")
    # A broken stream has no finish reason. The clients of other providers may never report one.
    if not finish_reason and provider.prefix in SUPPORTED:
        return BROKE_OFF
    return _FAILED_FINISH_REASONS.get(str(finish_reason)) or (MALFORMED if reply.invalid_tool_calls else None)
