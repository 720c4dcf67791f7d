"""Tickets, a restaurant on a running server, and a program that takes the webhook."""

import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

from standardwebhooks import Webhook

from hansang.menu import published
from hansang.menu.source import sample_menu
from hansang.service.tickets import Bill, Ticket

from .deployment import KEY

SECRET = "whsec_" + "c2lnbiB0aGUgb3JkZXJz" * 2


def line(name="Japchae", *warnings, options=()):
    warned = [{"level": "contains", "text": text} for text in warnings]
    return {"dish": name, "name": name, "aliases": [], "quantity": 1, "options": list(options), "warnings": warned}


def ticket(kind="order", *lines, **fields):
    bill = Bill(lines=lines or (line(),), total="13000", total_text="₩13,000")
    bills = {"en": bill} if lines or kind == "order" else {}
    return Ticket(**{"id": uuid.uuid4().hex, "restaurant": "porch", "table": "7", **fields}, kind=kind, bills=bills)


class Restaurant:
    def __init__(self, server, name, assistant):
        self.server, self.name, self.assistant = server, name, assistant
        self.owner = server.http(KEY, instance=1)

    def staff_token(self, replace=False):
        answer = self.owner.post(f"/owner/restaurants/{self.name}/staff-token", json={"replace": replace})
        return answer.raise_for_status().json()["token"]

    def talk(self, table, *texts, thread=None):
        """The thread's values after the last of these, and its id under "thread"."""
        thread = thread or self.server.new_thread(KEY)
        for text in texts:
            values = self.server.say(KEY, thread, text, self.assistant, context={"menu": self.name, "table": table})
        return {**values, "thread": thread}

    def orders(self):
        return self.owner.get("/owner/orders", params={"restaurant": self.name}).raise_for_status().json()


@contextmanager
def restaurant_on(server):
    """The sample menu under a name of its own, with a public waiter."""
    client, name = server.sdk(), f"식당-{uuid.uuid4().hex[:8]}"
    items = published.items_holding(published.contents_of(sample_menu()))
    for namespace, value in items:
        client.store.put_item(namespace, name, value)
    assistant = client.assistants.create("waiter", name=name, context={"menu": name}, metadata={"public": True})
    try:
        yield Restaurant(server, name, assistant["assistant_id"])
    finally:
        client.assistants.delete(assistant["assistant_id"])
        for namespace, _ in items:
            client.store.delete_item(namespace, name)


class WebhookReceiver(ThreadingHTTPServer):
    """`answer` gives the status for a verified payload, and `heard` gets each request's path, headers and payload."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard, self.answer = Queue(), lambda payload: 204
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A sender may hang up on a receiver that keeps it waiting."""

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = Webhook(SECRET).verify(self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers))
        self.server.heard.put((self.path, self.headers, payload))
        self.send_response(self.server.answer(payload))
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass
