"""Taking the files of a multipart request into a temporary folder."""

import asyncio
import shutil
import tempfile
import unicodedata
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pathvalidate import sanitize_filename
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.types import Message

from ..access.refusal import Refusal

MB = 2**20
FORM_OVERHEAD = 64 * 1024
"""Bytes of boundaries and names, which don't count against the limit."""


@dataclass(frozen=True)
class Upload:
    name: str
    """The name that the sender gave. It is text to show, and never a path."""
    path: Path
    """The saved file. Its name is a safe form of the last part of `name`."""
    about: str = ""
    """The text field `about` at the same place in the form, if the form has any."""


@asynccontextmanager
async def uploads(request: Request, *, most_files: int, most_bytes: int) -> AsyncIterator[list[Upload]]:
    """The files of the field `files`, side by side in a folder that is deleted when the block ends."""
    too_large = Refusal("too_large", f"An upload may have up to {most_files:,} file(s) and {most_bytes // MB:,} MB.")
    room = most_bytes + FORM_OVERHEAD
    if int(request.headers.get("content-length", 0)) > room:
        raise too_large

    async def receive() -> Message:
        nonlocal room
        message = await request.receive()
        room -= len(message.get("body", b""))
        if room < 0:
            raise too_large
        return message

    folder = Path(await asyncio.to_thread(tempfile.mkdtemp, prefix="hansang-upload-"))
    try:
        async with Request(request.scope, receive).form() as form:
            files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
            if not files:
                raise Refusal("bad_input", "Send the files as multipart/form-data, in the field `files`.")
            if len(files) > most_files:
                raise too_large
            abouts = [about for about in form.getlist("about") if isinstance(about, str)] or [""] * len(files)
            if len(abouts) != len(files):
                raise Refusal("bad_input", "Send one `about` for each file, or none.")
            saved = [await asyncio.to_thread(_save, *each, folder) for each in zip(files, abouts, strict=True)]
        yield saved
    finally:
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


def _save(file: UploadFile, about: str, folder: Path) -> Upload:
    name = unicodedata.normalize("NFC", file.filename or "")
    last = Path(sanitize_filename(name.replace("\\", "/").rpartition("/")[2], "_", max_len=4096))
    # Readers go by the suffix, so it is the stem that is cut to what a disk takes.
    safe = last.stem.encode()[:200].decode(errors="ignore") + last.suffix[:10]
    if not safe.strip("."):
        raise Refusal("bad_input", f"{name[:80]!r} is not a file's name.")
    try:
        with (folder / safe).open("xb") as copy:
            shutil.copyfileobj(file.file, copy)
    except FileExistsError:
        raise Refusal("bad_input", f"Two files are named {safe!r}. Rename one.") from None
    return Upload(name, folder / safe, about)
