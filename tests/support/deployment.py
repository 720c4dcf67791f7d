"""A locked server on either engine, and clients of it."""

import tempfile
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from scripts import stack

from .graphs import said
from .server import dev_server

ENGINES = ["dev", "aegra"]
KEY = "the-owners-key-0123456789abcdef"


@dataclass
class Deployment:
    engine: str
    urls: tuple[str, str]
    """Of two instances, or of the only one twice."""
    logs: Path

    def http(self, key=None, instance=0):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.urls[instance], headers=headers, timeout=60)

    def sdk(self, key=KEY, instance=0):
        return get_sync_client(url=self.urls[instance], api_key=key)

    def token(self, guest_id=None):
        answer = self.http(KEY).post("/guests/token", json={"guest_id": guest_id or f"guest-{uuid.uuid4()}"})
        return answer.raise_for_status().json()["token"]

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
    if engine == "dev":
        with tempfile.TemporaryDirectory() as folder, dev_server(folder=folder, **settings) as url:
            yield Deployment(engine, (url, url), Path(folder))
        return
    if not stack.is_installed():
        pytest.skip("the Postgres stack is not installed: run `uv run python scripts/stack.py install`")
    with stack.Stack(settings, instances) as running:
        yield Deployment(engine, (running.urls[0], running.urls[-1]), running.folder)


def turn(text="hello", assistant="waiter", **fields):
    return {"assistant_id": assistant, "input": said(text), **fields}


def refusal(response):
    return response.status_code, response.json().get("code")
