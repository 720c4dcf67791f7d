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
