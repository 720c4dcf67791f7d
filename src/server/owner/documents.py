"""The routes that put documents on a running server, take them off, and say who may ask about them."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...documents import SUFFIXES, WITH_OCR
from ...search import catalog, sync
from ...search.files import version_for
from ...search.moves import content_of
from ...search.receiving import MOST_BYTES, MOST_FILES, IncomingFile
from ...search.results import Summary
from ...search.stores.protocol import FileRecord
from ...settings import settings
from .. import engine
from ..access.refusal import Refusal
from . import document_access, document_jobs
from .document_access import Access, CollectionAssistant
from .document_jobs import Job
from .uploads import MB, Upload, uploads

router = APIRouter(prefix="/documents")

WOULD_BE_LOST = (
    "Documents would be lost here: each instance has a disk of its own, which goes when the instance is replaced. "
    "Set PINECONE_API_KEY and PINECONE_INDEX_NAME, or put HANSANG_HOME on a disk that all instances share and keep, "
    "and set HANSANG_HOME_IS_SHARED=true."
)


class Overview(BaseModel):
    collections: list[Summary]
    refusal: str | None = Field(description="Why documents can't be changed on this server.")
    has_a_key: bool
    embedder: str = Field(description="For new collections.")
    suffixes: list[str] = sorted(SUFFIXES)
    most_files: int = MOST_FILES
    most_bytes: int = MOST_BYTES


class FileView(BaseModel):
    source: str
    passages: int
    path: str = Field(description="Identifies it. Where its sender had it, or `upload:` and its source.")
    content: str = Field(description="A hash of its bytes.")
    is_current: bool = Field(description="Reading it again would give the same passages.")


class CollectionView(BaseModel):
    name: str
    embedder: str | None = Field(description="None until the collection exists.")
    files: list[FileView]
    assistants: list[CollectionAssistant]
    uploads: list[str] = Field(description="The ids of those under way.")


class FileDetails(BaseModel):
    """What may be said of each file of an upload, as JSON."""

    model_config = ConfigDict(extra="forbid")

    source: str = ""
    path: str = Field("", max_length=4096, pattern=r"^((/|\\\\|[A-Za-z]:)[^\x00]*)?$")
    replaces: str = ""


class Paths(BaseModel):
    paths: list[str] = Field(min_length=1)


def _why_read_only() -> str | None:
    is_kept = catalog.is_in_pinecone() or engine.is_development() or settings().home_is_shared
    return None if is_kept else WOULD_BE_LOST


def _name(collection: str) -> str:
    return catalog.named(collection).store.name


def _name_to_write(collection: str) -> str:
    if cause := _why_read_only():
        raise Refusal("no_storage", cause)
    return sync.writable(collection).store.name


CollectionName = Annotated[str, Depends(_name)]
NameToWrite = Annotated[str, Depends(_name_to_write)]


@router.get("")
def overview() -> Overview:
    """The collections, and what an upload may be."""
    current = settings()
    return Overview(
        collections=catalog.collections(),
        refusal=_why_read_only(),
        has_a_key=bool(current.api_key),
        embedder=current.embeddings,
    )


@router.get("/{collection}")
async def contents(name: CollectionName, request: Request) -> CollectionView:
    """A collection's files, and who can read them. It need not exist yet."""
    running = await document_jobs.running_in(name)
    embedder, files = await asyncio.to_thread(_embedder_and_files, name)
    assistants = await document_access.assistants_of(name, engine.own_client(request.app))
    return CollectionView(
        name=name, embedder=embedder, files=files, assistants=assistants, uploads=[job.id for job in running]
    )


@router.post("/{collection}/uploads", status_code=202)
async def upload(name: NameToWrite, request: Request) -> Job:
    """Add the multipart field `files`. Each replaces the file that has its name. Ask for the job until it ends."""
    async with AsyncExitStack() as folder:
        most_bytes = math.ceil(MOST_BYTES / MB) * MB
        files = await folder.enter_async_context(uploads(request, most_files=MOST_FILES, most_bytes=most_bytes))
        return await document_jobs.start(list(map(_sent, files)), name, folder)


@router.get("/{collection}/uploads/{job_id}")
async def upload_job(name: CollectionName, job_id: str) -> Job:
    """Return an upload's job. It has ended once it has a report or an error."""
    job = await document_jobs.get(job_id) if job_id.isalnum() else None
    if not job or job.collection != name:
        raise Refusal("not_found", "There is no such upload. The collection's files show what has arrived.")
    return job


@router.post("/{collection}/forget")
async def forget(name: NameToWrite, chosen: Paths) -> list[str]:
    """Take out the files that have these paths. Return their sources."""
    paths = set(chosen.paths)
    async with _between_uploads(name):
        return await asyncio.to_thread(sync.remove_files, lambda files: [f for f in files if f.path in paths], name)


@router.delete("/{collection}", status_code=204)
async def remove(name: NameToWrite, request: Request) -> None:
    """Remove a collection, and close its assistant. `default` stays, empty, so the sample isn't used instead."""
    async with _between_uploads(name):
        await document_access.close(name, engine.own_client(request.app))
        await asyncio.to_thread(sync.start_over if name == catalog.DEFAULT else sync.remove, name)


@router.put("/{collection}/access")
async def set_access(name: CollectionName, access: Access, request: Request) -> CollectionView:
    """Make the collection's assistant if need be, and say who may talk to it."""
    await document_access.set_access(name, access, engine.own_client(request.app))
    return await contents(name, request)


@asynccontextmanager
async def _between_uploads(name: str) -> AsyncIterator[None]:
    # A request can't wait as long as a scan takes.
    if await document_jobs.running_in(name):
        raise Refusal("busy", f'An upload to "{name}" is under way. Try again when it has finished.')
    async with document_jobs.write_lock(name):
        yield


def _sent(file: Upload) -> IncomingFile:
    try:
        about = FileDetails.model_validate_json(file.about or "{}")
    except ValidationError:
        cause = "`about` is a JSON object that may have `source`, `replaces` and an absolute `path`."
        raise Refusal("bad_input", f"{file.name[:80]}: {cause}") from None
    return IncomingFile(file.path, about.source or file.name, about.path, about.replaces)


def _embedder_and_files(name: str) -> tuple[str | None, list[FileView]]:
    store = catalog.named(name).store
    if not (header := store.header(fresh=True)):
        return None, []
    return header.embedder, [_file_view(file) for file in sorted(store.files().values(), key=lambda file: file.source)]


def _file_view(file: FileRecord) -> FileView:
    version = file.digest.partition(":")[0]
    return FileView(
        source=file.source,
        passages=sum(file.passages.values()),
        path=file.path,
        content=content_of(file.digest),
        is_current=version_for(file.source) in (version, version.replace(WITH_OCR, "")),
    )
