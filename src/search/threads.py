"""Thread pools for slow work. In the event loop's own pool, it would delay the waiter's alerts and the server."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

Given = ParamSpec("Given")
Result = TypeVar("Result")


class OwnThreads:
    def __init__(self, name: str) -> None:
        self._threads = ThreadPoolExecutor(thread_name_prefix=name)

    async def __call__(self, work: Callable[Given, Result], *args: Given.args, **kwargs: Given.kwargs) -> Result:
        """As `asyncio.to_thread`. Work that has not started is dropped when its turn is cancelled."""
        call = partial(work, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, call)


in_document_thread = OwnThreads("documents")
in_embedder_thread = OwnThreads("waiter-embedder")
"""The waiter uses this pool for the embedder, which may still be loading."""
