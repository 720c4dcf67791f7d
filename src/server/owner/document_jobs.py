"""Background jobs that index uploaded files. Their state is in the store, so that any instance can report it."""

import asyncio
import logging
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from ...errors import HansangError
from ...search.receiving import IncomingFile
from ...search.receiving_process import Step, receive_apart
from ...search.threads import OwnThreads
from ...search.updating import Report
from ...service.records import Record, items_in
from .. import engine

logger = logging.getLogger(__name__)

NAMESPACE = ("document_uploads",)
SECONDS_BETWEEN_SAVES = 0.5
SECONDS_UNTIL_DEAD = 30
"""A job or a write lock that is not renewed for this long is assumed to have died with its instance."""
KEPT_SECONDS = 24 * 3600
STOPPED = "The server stopped while it was reading the files. Upload them again: those that are in will be passed over."
FAILED = "The upload failed on the server. Its log has the cause."

_in_upload_thread = OwnThreads("uploads")
_running: set[asyncio.Task[None]] = set()
"""The event loop doesn't keep its tasks alive."""


class Job(Record):
    id: str
    collection: str
    step: Step
    saved_at: float
    report: Report | None = None
    error: str | None = None

    @property
    def is_running(self) -> bool:
        return not (self.report or self.error)


async def start(files: list[IncomingFile], collection: str, folder: AsyncExitStack) -> Job:
    """Start a job, which closes `folder` when it ends. It continues if the sender disconnects."""
    store = await engine.store()
    for old in await _all():
        if time.time() - old.saved_at > KEPT_SECONDS:
            await store.adelete(NAMESPACE, old.id)
    job = Job(id=uuid.uuid4().hex, collection=collection, step=Step(), saved_at=time.time())
    await _save(job)
    task = asyncio.create_task(_run(job, files, folder.pop_all()))
    _running.add(task)
    task.add_done_callback(_running.discard)
    return job


async def get(id_: str) -> Job | None:
    item = await (await engine.store()).aget(NAMESPACE, id_)
    return _failed_if_silent(Job.model_validate(item.value)) if item else None


async def running_in(collection: str) -> list[Job]:
    return [job for job in await _all() if job.collection == collection and job.is_running]


@asynccontextmanager
async def write_lock(collection: str) -> AsyncIterator[None]:
    """Let one instance at a time write. The stores' own locks are files, which Pinecone's writers don't share."""
    if not (url := engine.redis_url()):
        yield
        return

    from redis.asyncio import Redis
    from redis.exceptions import LockError

    async def renew() -> None:
        while True:
            await asyncio.sleep(SECONDS_UNTIL_DEAD / 5)
            await lock.reacquire()

    async with Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5) as redis:
        lock = redis.lock(f"hansang:writing:{collection}", timeout=SECONDS_UNTIL_DEAD)
        await lock.acquire()
        renewing = asyncio.create_task(renew())
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(LockError):  # It has run out.
                await lock.release()


async def _run(job: Job, files: list[IncomingFile], folder: AsyncExitStack) -> None:
    latest = {"step": job.step}

    async def work() -> Report:
        async with folder, write_lock(job.collection):
            return await _in_upload_thread(receive_apart, files, job.collection, lambda step: latest.update(step=step))

    working = asyncio.create_task(work())
    try:
        while not (await asyncio.wait([working], timeout=SECONDS_BETWEEN_SAVES))[0]:
            await _save(job.model_copy(update=latest))
        ending: dict[str, object] = {"report": working.result()}
    except HansangError as error:
        ending = {"error": str(error)}
    except Exception:
        logger.exception("An upload failed.")
        ending = {"error": FAILED}
    await _save(job.model_copy(update={**latest, **ending}))


async def _save(job: Job) -> None:
    await (await engine.store()).aput(NAMESPACE, job.id, job.stored() | {"saved_at": time.time()}, index=False)


async def _all() -> list[Job]:
    return [
        _failed_if_silent(Job.model_validate(item.value)) for item in await items_in(await engine.store(), NAMESPACE)
    ]


def _failed_if_silent(job: Job) -> Job:
    has_died = job.is_running and time.time() - job.saved_at > SECONDS_UNTIL_DEAD
    return job.model_copy(update={"error": STOPPED}) if has_died else job
