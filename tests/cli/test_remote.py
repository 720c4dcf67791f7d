import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from hansang.cli.remote import client_for
from hansang.errors import SettingsError
from tests.support.cli import hansang
from tests.support.server import free_port


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    monkeypatch.setenv("LANGSMITH_API_KEY", "langsmith")
    monkeypatch.setenv("LANGGRAPH_API_KEY", "langgraph")
    monkeypatch.setenv("HANSANG_API_KEY", "local")
    monkeypatch.setenv("HANSANG_REMOTE_URL", "https://ours.example/waiter/")
    monkeypatch.setenv("HANSANG_REMOTE_KEY", "remote")


@pytest.fixture
def answering():
    """Starts a server that gives one answer to every request. Returns its address and the paths asked for."""
    servers = []

    def answering(status, body):
        paths = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                paths.append(self.path)
                self.rfile.read(int(self.headers.get("content-length", 0)))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

            do_POST = do_DELETE = do_GET

            def log_message(self, *args):
                pass

        servers.append(HTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=servers[-1].serve_forever, args=(0.01,)).start()
        return f"http://127.0.0.1:{servers[-1].server_port}", paths

    yield answering
    for server in servers:
        server.shutdown()
        server.server_close()


def key_sent_to(url):
    headers = client_for(url).http.client.headers
    assert "authorization" not in headers
    return headers.get("x-api-key")


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://127.0.0.1:2024", "local"),
        ("http://localhost:2024/", "local"),
        ("http://[::1]:2024", "local"),
        ("https://ours.example/waiter", "remote"),
        ("https://OURS.example:443/waiter/", "remote"),
        ("http://ours.example/waiter", None),
        ("https://ours.example/another", None),
        ("https://ours.example:8443/waiter", None),
        ("https://ours.example.stranger.example/waiter", None),
        ("https://ours.example@stranger.example/waiter", None),
        ("http://localhost.stranger.example", None),
        ("http://127.0.0.1@stranger.example", None),
    ],
)
def test_each_server_gets_only_its_own_key(url, key):
    assert key_sent_to(url) == key


def test_the_remote_key_never_travels_unencrypted(monkeypatch):
    monkeypatch.setenv("HANSANG_REMOTE_URL", "http://ours.example")
    with pytest.raises(SettingsError, match="unencrypted"):
        client_for("http://ours.example")


@pytest.mark.parametrize("url", ["localhost:2024", "", "ftp://ours.example", "http://ours.example:port", "http://["])
def test_a_mistyped_address_is_explained(url):
    with pytest.raises(SettingsError, match="not a server's address"):
        client_for(url)


def test_a_server_that_is_not_running_is_one_line():
    done = hansang("guest-token", "member-1", "--url", f"http://127.0.0.1:{free_port()}", LANGSMITH_API_KEY="")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "Is the server running" in done.stderr


@pytest.mark.parametrize("command", ["guest-token member-1", "erase-guest member-1", "menu list", "collections list"])
@pytest.mark.parametrize(
    ("status", "body", "told"),
    [
        (200, "<h1>Our restaurant</h1>", "Check the address"),
        (404, '{"detail":"Not Found"}', "Check the address"),
        (403, '{"code":"no_key","detail":"This server refuses every caller."}', "This server refuses every caller."),
        (401, '{"code":"no_credentials","detail":"Send a key."}', "needs its owner's key"),
        (502, "Bad gateway", "answered 502"),
    ],
)
def test_a_refusal_or_another_sites_answer_is_one_line(answering, command, status, body, told):
    url, _ = answering(status, body)

    done = hansang(*command.split(), "--url", url)

    assert done.returncode == 1 and done.stderr.count("\n") == 1 and told in done.stderr


def test_the_local_key_does_not_go_through_a_proxy(answering):
    overview = json.dumps({"embedder": "local", "collections": []})
    (url, served), (proxy, proxied) = answering(200, overview), answering(200, overview)

    done = hansang("collections", "list", "--url", url, http_proxy=proxy, no_proxy="")

    assert (done.returncode, served, proxied) == (0, ["/owner/documents"], [])
