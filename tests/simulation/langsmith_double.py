"""LangSmith's datasets, projects, runs and feedback, on loopback under the real client."""

import email
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

NOW = "2026-01-01T00:00:00Z"


class LangSmithDouble(ThreadingHTTPServer):
    def __init__(self, key):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.key = f"http://127.0.0.1:{self.server_port}", key
        self.datasets, self.sessions, self.runs, self.feedback = [], [], [], []
        self.examples, self.example_writes = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, query, body):
        match method, path.strip("/").split("/"):
            case "GET", ["info"]:
                return {"version": "0.12.0", "instance_flags": {"dataset_examples_multipart_enabled": True}}
            case "GET", ["datasets"]:
                return [dataset for dataset in self.datasets if [dataset["name"]] == query["name"]]
            case "GET", ["examples"]:
                return list(self.examples.values())[int(query["offset"][0]) :][: int(query["limit"][0])]
            case "GET", ["sessions"]:
                return self.sessions
            case "PATCH", ["sessions", _]:
                return self.sessions[-1] | {"end_time": body["end_time"]}
            case _, [*_, "datasets", dataset, "examples"]:
                return self._write_examples(method, dataset, body)
            case "POST", ["datasets" | "sessions" | "runs" | "feedback" as kind]:
                made = {"id": str(uuid.uuid4()), "created_at": NOW, "tenant_id": str(uuid.UUID(int=1)), **body}
                getattr(self, kind).append(made)
                return made
        return None

    def _write_examples(self, method, dataset, parts):
        inputs = {name.removesuffix(".inputs"): part for name, part in parts.items() if name.endswith(".inputs")}
        if any((id_ in self.examples) != (method == "PATCH") for id_ in inputs):
            return None
        for id_, value in inputs.items():
            self.examples[id_] = {"id": id_, "dataset_id": dataset, "inputs": value, "created_at": NOW}
            self.example_writes.append((method, value["scenario"]["name"]))
        return {"count": len(inputs), "example_ids": list(inputs)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, address = self._body(), urlsplit(self.path)
        if self.headers["x-api-key"] != self.server.key:
            return self._send(401, {"detail": "Invalid token"})
        answer = self.server.answer(self.command, address.path, parse_qs(address.query), body)
        return self._send(404 if answer is None else 200, answer)

    do_POST = do_PATCH = do_GET

    def _body(self):
        data, kind = self.rfile.read(int(self.headers["Content-Length"] or 0)), self.headers["Content-Type"] or ""
        if not kind.startswith("multipart"):
            return json.loads(data or "null")
        parts = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + data).get_payload()
        return {
            p.get_param("name", header="content-disposition"): json.loads(p.get_payload(decode=True)) for p in parts
        }

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
