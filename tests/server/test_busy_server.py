"""The waiter answers while document turns wait for a model that doesn't."""

import threading
import time

import pytest

from tests.support.deployment import ENGINES, KEY, deployment, turn
from tests.support.openai_double import OpenAIDouble, Reply, schema_name

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("engine", ENGINES)
def test_the_waiter_does_not_queue_behind_document_turns(engine):
    released = threading.Event()

    def respond(request):
        if schema_name(request) != "GuestRequest":
            released.wait()
            return Reply(refusal="Too late.")
        return {"commands": [{"kind": "price", "items": [{"dish": "Bulgogi"}]}]}

    with OpenAIDouble() as model, deployment(engine, 1, OPENAI_BASE_URL=model.url) as server:
        model.respond, owner = respond, server.http(KEY)
        threads = [owner.post("/threads", json={}).json()["thread_id"] for _ in range(40)]
        for thread in threads:
            owner.post(f"/threads/{thread}/runs", json=turn("When do miles expire?", "router_rag")).raise_for_status()
        while not model.requests:
            time.sleep(0.1)

        lines = ("My throat is swelling", "How much is the Bulgogi?")
        answers = [server.say(KEY, server.new_thread(KEY), line)["answer"]["status"] for line in lines]

        still_busy = {owner.get(f"/threads/{thread}").json()["status"] for thread in threads}
        released.set()
    assert (answers, still_busy) == (["emergency", "answered"], {"busy"})
