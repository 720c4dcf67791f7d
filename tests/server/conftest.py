import pytest

from tests.support.deployment import ENGINES, deployment


@pytest.fixture(scope="session", params=ENGINES)
def locked(request, shared_home):
    """With a key. The simulator is listed in order to show that listing it is not enough."""
    with deployment(request.param, HANSANG_PUBLIC_ASSISTANTS="waiter, router_rag,user_simulator") as server:
        yield server
