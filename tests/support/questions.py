"""Guests who ask and rate on a locked server, apart from other tests' guests."""

import uuid
from contextlib import contextmanager

from .graphs import said


@contextmanager
def own_assistant(server, graph="waiter", **context):
    assistants = server.sdk().assistants
    made = assistants.create(graph, context=context, metadata={"public": True}, name=f"Porch {uuid.uuid4().hex[:6]}")
    try:
        yield made["assistant_id"]
    finally:
        assistants.delete(made["assistant_id"])


class Visit:
    def __init__(self, server, assistant):
        self.server, self.assistant, self.guest = server, assistant, f"guest-{uuid.uuid4()}"
        self.token = server.token(self.guest)
        self.thread = server.new_thread(self.token)

    def say(self, text):
        return self.run(said(text))

    def run(self, sent):
        """Streams as the chat page does, and gives the reply's id."""
        client = self.server.sdk(self.token)
        list(client.runs.stream(self.thread, self.assistant, input=sent, stream_mode=["messages-tuple", "custom"]))
        return client.threads.get_state(self.thread)["values"]["messages"][-1]["id"]

    def rate(self, reply, rating):
        body = {"thread_id": self.thread, "message_id": reply, "rating": rating}
        return self.server.http(self.token).post("/chat/feedback", json=body)
