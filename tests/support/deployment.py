"""A locked server on either engine, and clients of it."""

import tempfile
import uuid
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from scripts import stack

from .graphs import said
from .server import dev_server, free_port

ENGINES = ["dev", "aegra"]
KEY = "the-owners-key-0123456789abcdef"


@dataclass
class Deployment:
    engine: str
    urls: tuple[str, str]
    """Of two instances, or of the only one twice."""
    logs: Path
    crash: Callable
    """`kill -9`, and start again with any changed settings."""

    def http(self, key=None, instance=0):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.urls[instance], headers=headers, timeout=60)

    def sdk(self, key=KEY, instance=0):
        return get_sync_client(url=self.urls[instance], api_key=key)

    def token(self, guest_id=None):
        answer = self.http(KEY).post("/guests/token", json={"guest_id": guest_id or f"guest-{uuid.uuid4()}"})
        return answer.raise_for_status().json()["token"]

    def anonymous_token(self):
        return self.http().post("/guests/token", json={}).raise_for_status().json()["token"]

    def new_thread(self, key):
        return self.sdk(key).threads.create()["thread_id"]

    def say(self, key, thread, text, assistant="waiter", instance=0, **options):
        """The thread's values after a streamed turn."""
        client = self.sdk(key, instance)
        events = list(client.runs.stream(thread, assistant, input=said(text), stream_mode="values", **options))
        assert not [event.data for event in events if event.event == "error"]
        return [event.data for event in events if event.event == "values"][-1]

    def log_text(self):
        return "".join(file.read_text("utf-8", "replace") for file in self.logs.glob("*.log"))


@contextmanager
def deployment(engine, instances=2, **settings):
    settings = {"HANSANG_API_KEY": KEY, **settings}
    with _development(settings) if engine == "dev" else _postgres_stack(settings, instances) as server:
        yield server


@contextmanager
def _development(settings):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        port = free_port()

        def crash(**changes):
            running.close()
            settings.update(changes)
            return running.enter_context(dev_server(folder=folder, port=port, **settings))

        url = crash()
        yield Deployment("dev", (url, url), Path(folder), crash)


@contextmanager
def _postgres_stack(settings, instances):
    if not stack.is_installed():
        pytest.skip("the Postgres stack is not installed: run `uv run python scripts/stack.py install`")
    with stack.Stack(settings, instances, [free_port() for _ in range(instances + 2)]) as running:

        def crash(**changes):
            running.env.update(changes)
            for name in running.instances:
                running.kill(name)
                running.start(name)

        yield Deployment("aegra", (running.urls[0], running.urls[-1]), running.folder, crash)


def turn(text="hello", assistant="waiter", **fields):
    return {"assistant_id": assistant, "input": said(text), **fields}


def refusal(response):
    return response.status_code, response.json().get("code")
