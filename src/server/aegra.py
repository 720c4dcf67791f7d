"""Serve langgraph.json on Aegra: `uvicorn --factory hansang.server.aegra:create_app`.

Aegra is the server and the queue. This adjusts it where it differs from LangGraph's own, and is written against the
release that deploy/requirements.txt pins.
"""

import atexit
import json
import math
import os
import shutil
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response

from ..errors import SettingsError
from .access.refusal import busy
from .engine import JOBS

# Aegra ignores `multitask_strategy`: two runs on one thread start from the same checkpoint, and one turn is lost.
# Postgres can refuse the second whichever instance and route it comes by, and holds no lock that a crash could leave.
ONE_RUN_A_THREAD = "hansang_one_active_run_a_thread"
CREATE_INDEX = (
    f"CREATE UNIQUE INDEX IF NOT EXISTS {ONE_RUN_A_THREAD} ON runs (thread_id) WHERE status IN ('pending', 'running')"
)

Events = AsyncGenerator[tuple[str, Any], None]


def create_app() -> FastAPI:
    for name in ("DATABASE_URL", "REDIS_URL"):
        if not os.environ.get(name):
            raise SettingsError(f"{name} is not set. Aegra needs Postgres and Redis; see docs/deploying.md.")
    folder = Path(tempfile.mkdtemp(prefix="hansang-aegra-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    # Aegra reads its settings, and builds its app, when it is imported.
    os.environ["AEGRA_CONFIG"] = str(write_config(Path("langgraph.json").absolute(), folder))
    os.environ["REDIS_BROKER_ENABLED"] = "true"
    os.environ.setdefault("ENV_MODE", "PRODUCTION")
    # Aegra runs three workers in each instance.
    os.environ.setdefault("N_JOBS_PER_WORKER", str(math.ceil(JOBS / 3)))
    # A run that a crash of Redis lost from the queue blocks its thread until this time is up. Aegra's default is 120.
    os.environ.setdefault("STUCK_PENDING_THRESHOLD_SECONDS", "10")

    from aegra_api import main
    from aegra_api.api import store
    from aegra_api.services.redis_broker import RedisRunBroker
    from sqlalchemy.exc import IntegrityError

    # Aegra files what arrives over HTTP under the caller's name, where no graph would find a published menu.
    # Only the owner reaches those routes.
    store.apply_namespace_scoping = lambda namespace, user: namespace
    RedisRunBroker.aiter = with_missed_events(RedisRunBroker.aiter)

    app: FastAPI = main.app
    app.add_exception_handler(IntegrityError, _refuse_overlap)
    app.add_api_route("/ok", lambda: {"ok": True}, include_in_schema=False)
    aegras_lifespan = app.router.lifespan_context

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with aegras_lifespan(app):
            await _prepare_database(main.db_manager.get_engine())
            yield

    app.router.lifespan_context = lifespan
    return app


def write_config(source: Path, folder: Path) -> Path:
    """Aegra loads graphs only from files, so each dotted path gets a file that imports it."""
    config = json.loads(source.read_text("utf-8"))

    def anchored(target: str) -> str:
        return str(source.parent / target) if ".py:" in target else target

    for number, (name, entry) in enumerate(config["graphs"].items()):
        entry = {"path": entry} if isinstance(entry, str) else entry
        path = anchored(entry["path"])
        if ".py:" not in path:
            module, attribute = path.split(":")
            file = folder / f"graph_{number}.py"
            file.write_text(f"from {module} import {attribute}\n", "utf-8")
            path = f"{file}:{attribute}"
        config["graphs"][name] = {**entry, "path": path}
    config["auth"]["path"] = anchored(config["auth"]["path"])
    config["http"]["app"] = anchored(config["http"]["app"])
    config["dependencies"] = [str(source.parent / path) for path in config["dependencies"] if path.startswith(".")]
    written = folder / "aegra.json"
    written.write_text(json.dumps(config), "utf-8")
    return written


def with_missed_events(live_events: Callable[[Any], Events]) -> Callable[[Any], Events]:
    """Aegra reads a run's stored events and then subscribes to new ones, so it loses those that come in between.

    That can be a whole reply. This reads the stored events again after subscribing, and Aegra drops the repeats.
    """

    async def events(broker: Any) -> Events:
        async with aclosing(live_events(broker)) as live:
            first = await anext(live, None)
            for stored in await broker.replay(None):
                yield stored
            if first:
                yield first
            async for event in live:
                yield event

    return events


async def _prepare_database(database: Any) -> None:
    # Or a failed statement would be logged with its parameters, which hold guests' messages.
    database.sync_engine.hide_parameters = True
    async with database.begin() as connection:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock(hashtext('{ONE_RUN_A_THREAD}'))")
        await connection.exec_driver_sql(CREATE_INDEX)


async def _refuse_overlap(request: Request, error: Exception) -> Response:
    if ONE_RUN_A_THREAD not in str(error):
        raise error
    return busy().response()
