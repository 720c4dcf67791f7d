"""A loopback stand-in for LangSmith's ingestion of traces and feedback, which decodes what it receives."""

import email
import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

PROJECT_ID = "5f0c7a52-9d3e-4b1a-8c64-2e7b91d0a3f8"


class TraceEndpoint(ThreadingHTTPServer):
    def __init__(self, status=200):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.paths, self.runs = status, [], defaultdict(dict)
        self.feedback = {}
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finished_root(self):
        """The trace's top run, once the client's background thread has sent its end."""
        for _ in range(300):
            if roots := [r for r in list(self.runs.values()) if r.get("end_time") and not r.get("parent_run_id")]:
                return roots[0]
            time.sleep(0.1)
        raise AssertionError(f"no finished trace arrived; requests: {self.paths}")

    def scores_become(self, wanted):
        for _ in range(300):
            if [given["score"] for given in list(self.feedback.values())] == wanted:
                return True
            time.sleep(0.1)
        return False

    def handle_error(self, request, client_address):
        """A client may hang up on an endpoint that keeps it waiting."""

    def __exit__(self, *error):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        names = parse_qs(url.query).get("name", []) if url.path == "/sessions" else []
        known = [name for name in names if any(r.get("session_name") == name for r in list(self.server.runs.values()))]
        project = {"id": PROJECT_ID, "tenant_id": PROJECT_ID, "reference_dataset_id": None}
        self._send({"version": "0.12.0"} if self.path == "/info" else [{**project, "name": name} for name in known])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/runs/multipart":
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            for part in email.message_from_bytes(head + body).get_payload():
                _, run_id, *field = part.get_param("name", header="content-disposition").split(".")
                value = json.loads(part.get_payload(decode=True))
                self.server.runs[run_id].update({field[0]: value} if field else value)
        if self.path == "/feedback":
            given = json.loads(body)
            if not (given.get("session_id") == PROJECT_ID and given.get("run_id") in self.server.runs):
                return self._send({}, 404)
            self.server.feedback[given["id"]] = given
        return self._send({})

    def do_PATCH(self):
        changes = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if given := self.server.feedback.get(self.path.removeprefix("/feedback/")):
            given.update(changes)
        self._send({}, None if given else 404)

    def do_DELETE(self):
        self._send({}, None if self.server.feedback.pop(self.path.removeprefix("/feedback/"), None) else 404)

    def _send(self, body, status=None):
        self.server.paths.append(self.path)
        self.server.answering.wait()
        self.send_response(status or self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
