import os
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from scripts.environment import PREFIXES

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

# Taken away before anything is imported, so that only `live` tests can reach a real service.
USER_SETTINGS = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(PREFIXES)}
os.environ["COLUMNS"] = "200"


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """Holds the sample collection, indexed once for all tests. Tests that ingest take `empty_home`."""
    home = tmp_path_factory.mktemp("home")
    os.environ["HANSANG_HOME"] = str(home)
    return home


@pytest.fixture(scope="session")
def open_server(shared_home):
    """`langgraph dev` as a newcomer runs it, with no key and no model. Tests leave its assistants and menus alone."""
    from tests.support.deployment import deployment

    with deployment("dev", HANSANG_API_KEY="", HANSANG_ALLOWED_ORIGINS="http://localhost:3000/") as server:
        yield server


@pytest.fixture(autouse=True)
def no_pause_between_connection_attempts(monkeypatch):
    """The SDK waits 8 s in all for a server that is down."""
    monkeypatch.setattr("httpcore._async.connection.RETRIES_BACKOFF_FACTOR", 0)


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HANSANG_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def user_settings_for_live_tests(request, monkeypatch):
    if request.node.get_closest_marker("live"):
        from dotenv import dotenv_values

        for name, value in {**USER_SETTINGS, **dotenv_values(".env")}.items():
            if value and name != "HANSANG_HOME":
                monkeypatch.setenv(name, value)


@pytest.fixture
def model(monkeypatch):
    """Generative mode, through the real `ChatOpenAI`, against a scripted loopback endpoint."""
    from tests.support.openai_double import OpenAIDouble

    with OpenAIDouble() as double:
        monkeypatch.setenv("OPENAI_BASE_URL", double.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
        yield double


@pytest.fixture(scope="session")
def locked_on(shared_home):
    """Starts each engine once. A fixture with parameters would start it again for each file."""
    from tests.support.deployment import deployment

    # The simulator is listed in order to show that listing it is not enough.
    public = "waiter, router_rag,user_simulator"
    with ExitStack() as running:
        yield cache(lambda engine: running.enter_context(deployment(engine, HANSANG_PUBLIC_ASSISTANTS=public)))


@pytest.fixture(scope="module", params=["dev", "aegra"])
def locked(request, locked_on):
    """A server with a key. Tests remove the assistants and menus that they add to it."""
    return locked_on(request.param)
