"""Runs one tool call. Whatever the tool does, the call gets a result that is safe to keep in a thread."""

import asyncio
import json
import logging
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.runnables.config import merge_configs
from langchain_core.tools import BaseTool, ToolException
from langgraph.config import get_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode
from pydantic import BaseModel, ValidationError

from ..reasoning.documents import prompts
from ..reasoning.history import text_of
from .calculator import BadArguments

logger = logging.getLogger(__name__)

LONGEST_RESULT = 8000
"""The limit, in characters."""


async def result_of(
    call: ToolCall, tool: BaseTool | None, state: Mapping[str, Any], seconds: float, *, for_guest: bool, is_alone: bool
) -> ToolMessage:
    """Run the call. A guest can see the thread, so a tool's own error message is kept only for the owner."""

    def result(text: str, status: str = "error") -> ToolMessage:
        if len(text) > LONGEST_RESULT:
            # Half of a figure would be another figure.
            text = text[:LONGEST_RESULT].rstrip("0123456789,.") + prompts.RESULT_CUT
        return ToolMessage(text.encode(errors="replace").decode(), tool_call_id=call["id"], name=name, status=status)

    name = call["name"]
    if tool is None:
        return result(prompts.NO_SUCH_TOOL)
    running = asyncio.ensure_future(_run(call, tool, state))
    try:
        # `asyncio.timeout` would also wait for a tool that is slow to give up.
        await asyncio.wait([running], timeout=seconds)
    finally:
        running.cancel()
    if not running.done() or running.cancelled():
        logger.warning('The tool "%s" did not finish within HANSANG_TOOL_TIMEOUT.', name)
        return result(prompts.TOOL_TIMED_OUT)
    try:
        return result(running.result() or prompts.EMPTY_RESULT, "success")
    except GraphBubbleUp:  # The tool called `interrupt`.
        if is_alone and not for_guest:
            raise
        # Resuming would run the calls beside it a second time, and a guest can't resume at all.
        logger.warning('The tool "%s" may interrupt only in the owner\'s turn, with no other call beside it.', name)
        return result(prompts.TOOL_FAILED)
    except BadArguments as error:
        return result(prompts.BAD_ARGUMENTS.format(faults=error))
    except ToolException as error:
        logger.warning('The tool "%s" reported an error: %s', name, error)
        return result(prompts.TOOL_FAILED if for_guest else f"{prompts.TOOL_FAILED} {error}")
    except Exception:
        logger.exception('The tool "%s" failed.', name)
        return result(prompts.TOOL_FAILED)


async def _run(call: ToolCall, tool: BaseTool, state: Mapping[str, Any]) -> str:
    if faults := await asyncio.to_thread(_faults, call["args"], tool):
        raise BadArguments("; ".join(faults))
    # It fills in arguments such as `ToolRuntime`. Under its node's name, it would stream the result as it is.
    node = ToolNode([tool], name=tool.name + " call", handle_tool_errors=False)
    alone = {**state, "messages": [*state["messages"][:-1], AIMessage("", tool_calls=[call])]}
    output = await node.ainvoke(alone, merge_configs(get_config(), {"tags": [TAG_NOSTREAM]}))
    if not isinstance(output, dict):
        raise TypeError("A tool must return its result, and not a Command.")
    [message] = output["messages"]
    if message.status == "error":
        raise ToolException(text_of(message))
    return await asyncio.to_thread(_readable, text_of(message))


def _readable(text: str) -> str:
    """Reformat JSON. Without spaces, [101,102] would be parsed as one figure, and Hangul may be escaped."""
    try:
        return json.dumps(json.loads(text), ensure_ascii=False) if text.startswith(("{", "[")) else text
    except (ValueError, RecursionError):
        return text


def _faults(arguments: dict[str, Any], tool: BaseTool) -> list[str]:
    """Validate the arguments before the tool runs, since an error from inside it may hold secrets."""
    schema = tool.tool_call_schema
    if isinstance(schema, dict):
        from jsonschema.validators import validator_for  # type: ignore[import-untyped]
        from referencing import Registry

        # With an empty registry, a `$ref` to an address is not fetched.
        errors = validator_for(schema)(schema, registry=Registry()).iter_errors(arguments)
        return [f"{error.json_path}: {error.message}" for error in errors]
    try:
        if issubclass(schema, BaseModel) and tool.args_schema:
            schema.model_validate(arguments)
    except ValidationError as error:
        return [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
    return []
