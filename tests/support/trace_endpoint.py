"""A loopback stand-in for LangSmith's trace ingestion, which decodes what it receives."""

import email
import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class TraceEndpoint(ThreadingHTTPServer):
    def __init__(self, status=200):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.paths, self.runs = status, [], defaultdict(dict)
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

    def handle_error(self, request, client_address):
        """A client may hang up on an endpoint that keeps it waiting."""

    def __exit__(self, *error):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send({"version": "0.12.0"} if self.path == "/info" else [])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/runs/multipart":
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            for part in email.message_from_bytes(head + body).get_payload():
                _, run_id, *field = part.get_param("name", header="content-disposition").split(".")
                value = json.loads(part.get_payload(decode=True))
                self.server.runs[run_id].update({field[0]: value} if field else value)
        self._send({})

    def _send(self, body):
        self.server.paths.append(self.path)
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
