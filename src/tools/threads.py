"""Runs work that may never end in a thread of its own. In a pool it would keep a worker, and block the exit."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def in_own_thread(work: Callable[[], Result]) -> Future[Result]:
    future = Future[Result]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except (SystemExit, StopIteration) as error:  # An event loop would end on one, and can't pass on the other.
            future.set_exception(RuntimeError(repr(error)))
        except Exception as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=(run,), name="tool", daemon=True).start()
    return future
