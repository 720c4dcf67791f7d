"""Receiving files in a process of its own, which is this module.

Reading a long PDF holds the interpreter for minutes, and embedding takes every core. In a server's process, guests'
turns would wait for both, and a file that crashed its reader would end them.
"""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from ..errors import CollectionError, DocumentError, HansangError
from ..settings import settings
from .receiving import IncomingFile, receive, source_from
from .updating import Report

LOW_PRIORITY = 10


@dataclass
class Step:
    stage: Literal["waiting", "reading", "indexing"] = "waiting"
    file: str = ""
    """The source of the one that was opened last."""
    share: float = 0
    """Of the whole work, how much is done."""


@dataclass
class _State:
    step: Step = field(default_factory=Step)
    report: Report | None = None
    error: str = ""


_REQUEST, _STATE = TypeAdapter(tuple[list[IncomingFile], str]), TypeAdapter(_State)


def receive_apart(files: list[IncomingFile], collection: str, on_step: Callable[[Step], object]) -> Report:
    """Run `receive` in a new process, and wait for it. A file that crashes the process is skipped."""
    crashes: list[str] = []
    state = _State()
    while files:
        state = _run(files, collection, on_step)
        if state.error:
            raise CollectionError(state.error)
        if state.report:
            break
        others = [file for file in files if not _has_source(file, state.step.file)]
        if state.step.stage != "reading" or others == files:
            raise CollectionError("Indexing stopped midway. The server may be short of memory: see its log.")
        crashes.append(f"{state.step.file}: its reader crashed or ran out of memory. Split it, or save it again.")
        files = others
    report = state.report or Report(settings().embeddings)
    report.skipped += crashes
    return report


def _has_source(file: IncomingFile, source: str) -> bool:
    try:
        return source_from(file.name) == source
    except DocumentError:
        return False


def _run(files: list[IncomingFile], collection: str, on_step: Callable[[Step], object]) -> _State:
    # With this process's import path, where a `python:` embedder may be.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    state, command = _State(), [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdin and process.stdout
        with process.stdin:
            process.stdin.write(_REQUEST.dump_json((files, collection)))
        for line in process.stdout:
            state = _STATE.validate_json(line)
            on_step(state.step)
    if process.returncode in (-signal.SIGINT, -signal.SIGTERM):
        state.error = "The server was stopped while it was reading the files. Upload them again."
    return state


def _main() -> None:
    state, parent = _State(), sys.stdout

    def send_state() -> None:
        print(json.dumps(asdict(state)), file=parent, flush=True)

    def reading(source: str) -> None:
        state.step = Step("reading", source, state.step.share)
        send_state()

    def progress(done: float, total: float) -> None:
        state.step = Step("indexing", state.step.file, done / total if total else 1)
        send_state()

    if hasattr(os, "nice"):
        os.nice(LOW_PRIORITY)
    files, collection = _REQUEST.validate_json(sys.stdin.buffer.read())
    # The parent would parse anything that a library prints as a state.
    with redirect_stdout(sys.stderr):
        try:
            state.report = receive(files, collection, progress, reading)
        except HansangError as error:
            state.error = str(error)
    send_state()


if __name__ == "__main__":
    _main()
