"""Threads for work on documents. On the event loop's own, it would keep the waiter and the server waiting."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

Given = ParamSpec("Given")
Result = TypeVar("Result")

_threads = ThreadPoolExecutor(thread_name_prefix="documents")


async def in_document_thread(work: Callable[Given, Result], *args: Given.args, **kwargs: Given.kwargs) -> Result:
    """As `asyncio.to_thread`. Work that has not started is dropped when its turn is cancelled."""
    call = partial(work, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_threads, copy_context().run, call)
