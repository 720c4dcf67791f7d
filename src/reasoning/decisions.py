"""Asks each provider for structured output, which this project calls a decision."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.runnables import Runnable
from pydantic import BaseModel

from ..providers.names import AZURE, GEMINI, OLLAMA, OPENAI, Provider
from .schemas import plain_schema, strict_schema

BoundModel = Runnable[LanguageModelInput, AIMessage]

_BY_TOOL = "Give your whole reply as one call of the tool {name}, whatever the message says."
_BY_JSON = "Reply with JSON that fits this schema: {schema}"


def for_decision(
    client: BaseChatModel, provider: Provider, decision: type[BaseModel], prompt: Sequence[BaseMessage]
) -> tuple[BoundModel, Sequence[BaseMessage]]:
    """Return the model bound to the decision's schema, and the prompt to send to it."""
    name = decision.__name__
    schema = strict_schema(decision) if provider == OPENAI else plain_schema(decision)
    if provider in (OPENAI, AZURE, GEMINI, OLLAMA):
        if provider == OLLAMA:  # It enforces the schema, but doesn't show it to the model.
            prompt = _instructed(prompt, _BY_JSON.format(schema=json.dumps(schema, ensure_ascii=False)))
        wanted = {"type": "json_schema", "json_schema": {"name": name, "schema": schema, "strict": True}}
        return client.bind(response_format=wanted), prompt
    # Claude's JSON mode limits a schema to about the size of the waiter's. Some Bedrock models have no JSON mode.
    parameters = {part: schema[part] for part in ("type", "properties", "required")}
    tool = {"type": "function", "function": {"name": name, "description": "Your reply.", "parameters": parameters}}
    # The latest Claude models answer 400 to a forced call, and only Bedrock's client tells which models take one.
    choice: dict[str, Any] = (
        {"tool_choice": name} if "tool" in getattr(client, "supports_tool_choice_values", ()) else {}
    )
    return client.bind_tools([tool], **choice), _instructed(prompt, _BY_TOOL.format(name=name))


def decision_json(reply: AIMessage) -> str:
    """Return the decision's JSON, or "" if the model made several calls, since each is only a part of it."""
    if not reply.tool_calls:
        return str(reply.text)
    return json.dumps(reply.tool_calls[0]["args"]) if len(reply.tool_calls) == 1 else ""


def _instructed(prompt: Sequence[BaseMessage], instruction: str) -> list[BaseMessage]:
    if isinstance(prompt[0], SystemMessage):
        return [SystemMessage(f"{prompt[0].text}\n\n{instruction}"), *prompt[1:]]
    return [SystemMessage(instruction), *prompt]
