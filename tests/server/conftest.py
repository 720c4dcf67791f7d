from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.deployment import ENGINES, deployment


@pytest.fixture(scope="session")
def locked_on(shared_home):
    """Starts each engine once. A fixture with parameters would start it again for each file."""
    # The simulator is listed in order to show that listing it is not enough.
    public = "waiter, router_rag,user_simulator"
    with ExitStack() as running:
        yield cache(lambda engine: running.enter_context(deployment(engine, HANSANG_PUBLIC_ASSISTANTS=public)))


@pytest.fixture(scope="module", params=ENGINES)
def locked(request, locked_on):
    """A server with a key."""
    return locked_on(request.param)
