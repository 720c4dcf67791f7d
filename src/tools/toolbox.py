"""Collects the tools other than search, from the registry, HANSANG_TOOLS and the MCP servers."""

import asyncio
import inspect
import pkgutil
import re
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache, partial, wraps
from itertools import count
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, Tool
from langchain_core.tools import tool as as_tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from ..errors import SettingsError
from ..reasoning.documents.searches import TOOL_NAMES
from ..reasoning.documents.tool_use import CALCULATOR
from ..reasoning.model import ToolSchema
from ..settings import Settings
from . import mcp_servers, registry
from .threads import in_own_thread

# What OpenAI takes.
LONGEST_NAME, LONGEST_DESCRIPTION, MOST_TOOLS = 64, 1024, 128


@dataclass(frozen=True)
class Toolbox:
    tools: dict[str, BaseTool] = field(default_factory=dict)
    schemas: list[ToolSchema] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    """The error of each MCP server that gave no tools."""
    names: set[str] = field(default_factory=set)
    """Every name that HANSANG_GUEST_TOOLS may use."""


def toolbox(chosen: Settings, *, for_guest: bool = False, wait_for_all: bool = False) -> Toolbox:
    """Collect the tools. This blocks. With `wait_for_all` it waits for a slow MCP server, which a turn does not."""
    opened = frozenset({CALCULATOR, *chosen.guest_tools})
    own, servers = _python_tools(chosen.tools or "", _ToolsKey(registry.TOOLS)), mcp_servers.ServerTools()
    if chosen.mcp_servers and not (for_guest and opened <= own.keys()):
        servers = mcp_servers.list_tools(chosen.mcp_servers, chosen.tool_timeout, wait_for_all=wait_for_all)
    by_server = tuple((server, _ToolsKey(tools)) for server, tools in servers.tools.items())
    return _assembled(_ToolsKey(own.values()), by_server, tuple(servers.faults.items()), opened if for_guest else None)


class _ToolsKey(tuple[Any, ...]):
    """A tuple of tools that can be a cache's key. A LangChain tool has no hash."""

    def __hash__(self) -> int:
        return hash(tuple(map(id, self)))


@lru_cache(maxsize=8)
def _assembled(
    own: _ToolsKey,
    by_server: tuple[tuple[str, _ToolsKey], ...],
    faults: tuple[tuple[str, str], ...],
    opened: frozenset[str] | None,
) -> Toolbox:
    """Build a toolbox, with only the `opened` tools if any are given. It is cached, since every node needs it."""
    tools = {tool.name: tool for tool in own}
    names, allowed = set(tools), tools.keys() & (opened or ())
    for full_name, tool in _with_unique_names(dict(by_server), {*tools, *TOOL_NAMES.values()}):
        tools[tool.name] = tool
        names |= {tool.name, full_name}
        # While a server is down, a bare name may have passed from its tool to another server's.
        if opened and (full_name in opened or (tool.name in opened and not faults)):
            allowed.add(tool.name)
    if opened is not None:
        tools = {name: tool for name, tool in tools.items() if name in allowed}
    if len(tools) > (most := MOST_TOOLS - len(TOOL_NAMES)):
        raise SettingsError(f"There are {len(tools)} tools, and a model takes {most}. Disable an MCP server.")
    return Toolbox(tools, list(map(_schema, tools.values())), dict(faults), names)


@lru_cache(maxsize=4)
def _python_tools(setting: str, listed: _ToolsKey) -> dict[str, BaseTool]:
    tools: dict[str, BaseTool] = {}
    for place, given in [*(("src/tools/registry.py", each) for each in listed), *_imported(setting)]:
        tool = _tool(given, place)
        if tool.name in tools or tool.name in TOOL_NAMES.values():
            raise SettingsError(f'{place}: there is already a tool named "{tool.name}". Rename it.')
        if tool.name != _valid_name(tool.name):
            raise SettingsError(f'{place}: name "{tool.name}" with up to {LONGEST_NAME} of A-Z, a-z, 0-9, _ and -.')
        tools[tool.name] = _with_own_thread(tool)
    return tools


def _imported(setting: str) -> Iterator[tuple[str, object]]:
    for reference in setting.replace(",", " ").split():
        place = f"HANSANG_TOOLS, {reference}"
        if not re.fullmatch(r"[\w.]+:[\w.]+", reference) or ".py:" in reference:
            raise SettingsError(f"{place}: write it as module:name, such as my_tools:TOOLS for my_tools.py.")
        # `langgraph dev` puts the project's folder there, and an installed command doesn't.
        if (folder := str(Path.cwd())) not in sys.path:
            sys.path.append(folder)
        try:
            found = pkgutil.resolve_name(reference)
        except Exception as error:  # Importing runs the module's own code.
            raise SettingsError(f"{place} can't be imported. {type(error).__name__}: {error}") from error
        yield from ((place, each) for each in (found if isinstance(found, list | tuple) else [found]))


def _tool(given: object, place: str) -> BaseTool:
    if isinstance(given, BaseTool):
        return given
    if not inspect.isroutine(given):
        raise SettingsError(f"{place}: a {type(given).__name__} is no tool. List functions or LangChain tools.")
    if not given.__doc__:
        raise SettingsError(f"{place}: give {given.__name__} a docstring, which tells the model when to call it.")
    return as_tool(given)


def _with_own_thread(tool: BaseTool) -> BaseTool:
    """Make a sync tool run in a new thread. In the event loop's pool, a few that hang would stop the server."""
    tool = copy(tool)
    if isinstance(tool, StructuredTool | Tool):
        if tool.func and not tool.coroutine:
            tool.coroutine = _threaded(tool.func)
    elif type(tool)._arun is BaseTool._arun:
        object.__setattr__(tool, "_arun", _threaded(tool._run))
    return tool


def _threaded(function: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
    @wraps(function)
    async def run(*args: Any, **kwargs: Any) -> Any:
        return await asyncio.wrap_future(in_own_thread(partial(function, *args, **kwargs)))

    return run


def _with_unique_names(by_server: dict[str, _ToolsKey], taken: set[str]) -> Iterator[tuple[str, BaseTool]]:
    """Yield each tool with its full name, SERVER_TOOL. The tool is renamed to that if another has its name."""
    uses = Counter([*taken, *(_valid_name(tool.name) for tools in by_server.values() for tool in tools)])
    named: set[str] = set()
    for server, tools in by_server.items():
        for tool in tools:
            name = _valid_name(tool.name)
            if uses[name] > 1:
                choices = (_valid_name(f"{number or ''}{server}_{tool.name}") for number in count())
                name = next(choice for choice in choices if choice not in uses and choice not in named)
            named.add(name)
            yield _valid_name(f"{server}_{tool.name}"), tool.model_copy(update={"name": name})


def _valid_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:LONGEST_NAME]


def _schema(tool: BaseTool) -> ToolSchema:
    try:
        function = convert_to_openai_tool(tool)["function"]
    except (ValueError, RuntimeError, TypeError) as error:
        raise SettingsError(f'The arguments of the tool "{tool.name}" are not all JSON types: {error}') from None
    description = " ".join(function.get("description", "").split())[:LONGEST_DESCRIPTION]
    parameters = {"type": "object", "properties": {}, **function.get("parameters", {})}
    return {"type": "function", "function": {"name": tool.name, "description": description, "parameters": parameters}}
