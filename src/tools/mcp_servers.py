"""The tools of the MCP servers in HANSANG_MCP_SERVERS. Each call opens a session of its own."""

import asyncio
import json
import logging
import os
import re
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, Literal

import httpx
from langchain_core.tools import BaseTool
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from ..errors import SettingsError
from .threads import in_own_thread

logger = logging.getLogger(__name__)

FIRST_WAIT, RETRY_AFTER = 10, 30
"""Seconds: how long turns wait for a server's first list of tools, and how soon one that failed is asked again."""


class _Entry(BaseModel):
    """A server's entry in the JSON file, as Claude, Cursor, VS Code and LangChain write it. Other keys are ignored."""

    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = "."
    url: str | None = Field(None, validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = {}
    type: Literal["stdio", "sse", "http", "streamable-http", "streamable_http", "streamableHttp"] | None = Field(
        None, validation_alias=AliasChoices("type", "transport")
    )
    disabled: bool = False


@dataclass
class ServerTools:
    tools: dict[str, list[BaseTool]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """Both dictionaries are keyed by the server's name."""


def list_tools(file: Path, timeout: float, *, wait_for_all: bool = False) -> ServerTools:
    """List each server's tools. This blocks until a server's first answer: with `wait_for_all`, up to `timeout`."""
    folder = file.expanduser().absolute().parent
    servers = [_server(name, entry.model_dump_json(), folder, timeout) for name, entry in _entries(file).items()]
    found = ServerTools()
    for server, attempt in [(server, server.attempt()) for server in servers]:
        wait([attempt], None if wait_for_all else max(server.first_asked + FIRST_WAIT - time.monotonic(), 0))
        outcome = attempt.result() if attempt.done() else "it has not answered yet"
        if isinstance(outcome, str):
            found.faults[server.name] = outcome
        else:
            found.tools[server.name] = outcome
    return found


def _entries(file: Path) -> dict[str, _Entry]:
    place = f"HANSANG_MCP_SERVERS, {file}"
    try:
        whole = json.loads(file.expanduser().read_bytes())
    except OSError as error:
        raise SettingsError(f"{place}: {error.strerror}. Name a JSON file of MCP servers.") from None
    except ValueError as error:
        raise SettingsError(f"{place} is not JSON: {error}.") from None
    servers = whole.get("mcpServers", whole.get("servers", whole)) if isinstance(whole, dict) else None
    if not isinstance(servers, dict):
        raise SettingsError(f'{place}: write it as {{"mcpServers": {{"NAME": {{"url": "…"}}}}}}.')
    entries = {}
    for name, given in servers.items():
        try:
            entry = _Entry.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise SettingsError(f"{place}, {'.'.join(map(str, (name, *fault['loc'])))}: {fault['msg']}.") from None
        if entry.disabled:
            continue
        if bool(entry.command) == bool(entry.url):
            raise SettingsError(f'{place}, {name}: give it either a "command" or a "url".')
        entries[name] = entry
    return entries


class _Server:
    def __init__(self, name: str, entry: _Entry, folder: Path, timeout: float) -> None:
        self.name, self._entry, self._folder, self._timeout = name, entry, folder, timeout
        self.first_asked = self._failed_at = time.monotonic()
        self._lock = Lock()
        self._attempt: Future[list[BaseTool] | str] | None = None

    def attempt(self) -> Future[list[BaseTool] | str]:
        """Return a future of the server's tools, which are listed once, or of the reason why there are none."""
        with self._lock:
            failed = self._attempt and self._attempt.done() and isinstance(self._attempt.result(), str)
            if not self._attempt or (failed and time.monotonic() - self._failed_at >= RETRY_AFTER):
                self._attempt = in_own_thread(self._list)
            return self._attempt

    def _list(self) -> list[BaseTool] | str:
        # Here, since it is slow to import and most servers never need it.
        from langchain_mcp_adapters.tools import load_mcp_tools

        try:
            tools = load_mcp_tools(None, connection=self._connection(), server_name=self.name)
            return asyncio.run(asyncio.wait_for(tools, self._timeout))
        except Exception as error:  # Whatever another program does, the other tools go on.
            self._failed_at, cause = time.monotonic(), _cause(error)
            logger.warning('The MCP server "%s" gave no tools: %s.', self.name, cause)
            return cause

    def _connection(self) -> Any:
        entry = self._entry
        if entry.command:
            return {
                "transport": "stdio",
                "command": _expanded(entry.command),
                "args": list(map(_expanded, entry.args)),
                "env": {name: _expanded(value) for name, value in entry.env.items()},
                "cwd": self._folder / _expanded(entry.cwd),
            }
        url = _expanded(entry.url or "")
        is_sse = entry.type == "sse" if entry.type else httpx.URL(url).path.rstrip("/").endswith("/sse")
        headers = {name: _expanded(value) for name, value in entry.headers.items()}
        return {"transport": "sse" if is_sse else "streamable_http", "url": url, "headers": headers}


@cache
def _server(name: str, entry: str, folder: Path, timeout: float) -> _Server:
    return _Server(name, _Entry.model_validate_json(entry), folder, timeout)


def _expanded(text: str) -> str:
    def value(match: re.Match[str]) -> str:
        if (found := os.environ.get(match[1]) or match[2]) is None:
            raise SettingsError(f"{match[1]} is not set. Set it in .env or the environment")
        return found

    return re.sub(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}", value, text)


def _cause(error: BaseException) -> str:
    """Describe the error. A library's own message is never used, since it may quote a key."""
    match error:
        case BaseExceptionGroup():
            return _cause(error.exceptions[0])
        case SettingsError():
            return str(error)
        case TimeoutError() | httpx.TimeoutException():
            return "it did not answer within HANSANG_TOOL_TIMEOUT"
        case httpx.HTTPStatusError():
            return f"it answered {error.response.status_code}. Check its url and headers"
        case httpx.TransportError():
            return "it can't be reached. Check its url, and that it is running"
        case OSError():
            return f"its command can't be started ({error.strerror})"
    return f"it did not speak MCP ({type(error).__name__}). Check its url or command"
