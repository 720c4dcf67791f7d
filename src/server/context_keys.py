"""Refusing a context key that a graph doesn't have. Both engines would drop it before the graph could object."""

import re
from contextlib import suppress
from typing import Any

from httpx import HTTPStatusError
from langgraph_sdk.client import LangGraphClient
from pydantic_core import from_json

from ..graphs.shared.context import Context, unknown_option
from ..simulation.assistant_schemas import schemas_of
from .access.assistants import graph_and_context
from .access.refusal import Refusal

TAKES_A_CONTEXT = re.compile(
    r"POST (/threads/[^/]+)?/runs(/stream|/wait|/batch|/crons)?|POST /assistants|PATCH /assistants/(?P<assistant>[^/]+)"
)

_schemas: dict[str, dict[str, Any]] = {}
"""The schema of each graph's context, cached. An engine takes longer to describe a graph than to run a turn."""


async def check_context(body: bytes, assistant: str | None, client: LangGraphClient) -> None:
    """`assistant` is the one that the path names, if any."""
    # The engine explains a body that isn't JSON, and an assistant that isn't there.
    with suppress(ValueError, HTTPStatusError):
        sent = from_json(body)
        for request in sent if isinstance(sent, list) else [sent]:
            match request:
                case {"context": dict(context)} if unknown_option(context, Context.model_fields):
                    named = assistant or request.get("graph_id") or request.get("assistant_id")
                    graph, stored = await graph_and_context(str(named), client)
                    # Studio sends an assistant's context back whole, with any key that it was once saved with.
                    new = [key for key in context if key not in stored]
                    await _check_keys(new, str(request.get("graph_id") or graph), client)


async def _check_keys(keys: list[str], graph: str, client: LangGraphClient) -> None:
    if graph not in _schemas and (schemas := await schemas_of(graph, client)):
        _schemas[graph] = schemas.get("context_schema") or {}
    schema = _schemas.get(graph, {})
    # Other people's graphs take what they like, unless their schema says otherwise.
    if schema.get("additionalProperties") is False and (fault := unknown_option(keys, schema.get("properties", {}))):
        raise Refusal("unknown_option", fault)
