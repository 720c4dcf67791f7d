"""What differs between the engines that can serve us: `langgraph dev`, LangGraph's production server, and Aegra."""

import os
import sys
from importlib import import_module
from typing import Any, cast

import httpx
from langgraph.store.base import BaseStore
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.schema import Run, ThreadSelectField
from starlette.types import ASGIApp, Receive, Scope, Send

from ..settings import settings

OWN_REQUEST = "hansang.own_request"
"""A key of the ASGI scope, which nothing that arrives over the network can set."""

JOBS = 500
"""Turns that an instance takes at once. An engine has one queue for all graphs, where the waiter would wait behind
document turns. So they all start, and wait inside their own graphs."""


def is_development() -> bool:
    return os.environ.get("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev"


def is_aegra() -> bool:
    return "aegra_api" in sys.modules


def raise_job_limit() -> None:
    """`langgraph dev` runs one turn at a time, whatever the environment says. Call it before the queue starts."""
    if is_development():
        config: Any = import_module("langgraph_api.config")
        config.N_JOBS_PER_WORKER = max(config.N_JOBS_PER_WORKER, JOBS)


def thread_summary() -> list[ThreadSelectField] | None:
    """Return the fields for a thread search to select, without messages. Aegra sends none, and refuses `select`."""
    return None if is_aegra() else ["thread_id", "created_at", "updated_at", "metadata"]


def input_of(run: Run) -> object:
    record: dict[str, Any] = dict(run)
    return record.get("kwargs", record).get("input")


def context_of(run: Run) -> dict[str, Any]:
    """Return a run's context, which includes its assistant's."""
    record: dict[str, Any] = dict(run)
    return dict(record.get("kwargs", record).get("context") or {})


def redis_url() -> str | None:
    """The Redis that all instances share: the engine's own, unless another is set."""
    if chosen := settings().redis_url:
        return chosen.get_secret_value()
    if is_development():
        return None
    return os.environ.get("REDIS_URL") if is_aegra() else os.environ.get("REDIS_URI_CUSTOM") or os.environ["REDIS_URI"]


async def store() -> BaseStore:
    """The store that graphs see. Aegra's HTTP API to it leaves out when an item was written."""
    if is_aegra():
        return cast(BaseStore, import_module("aegra_api.core.database").db_manager.get_store())
    return cast(BaseStore, await import_module("langgraph_api.store").get_store())


def own_client(app: ASGIApp) -> LangGraphClient:
    """The engine's public API, called in process as the owner. Unlike their databases, it is the same on all."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, OWN_REQUEST: True}, receive, send)

    transport = httpx.ASGITransport(marked, raise_app_exceptions=False)
    return LangGraphClient(httpx.AsyncClient(transport=transport, base_url="http://localhost"))


def is_own_request(scope: Scope) -> bool:
    # LangGraph marks a graph's calls to its own server with this root path.
    return bool(scope.get(OWN_REQUEST)) or f"{scope.get('root_path')}/".startswith("/noauth/")
