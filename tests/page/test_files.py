import json
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from hansang.graphs.shared.turn import announce
from hansang.server import chat

STATIC = Path(chat.__file__).parent / "static"
STRINGS = json.loads((STATIC / "strings.json").read_text("utf-8"))


@pytest.fixture
def client():
    app = FastAPI()
    app.include_router(chat.router)
    return TestClient(app)


def shape(value):
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    return len(value) if isinstance(value, list) else bool(value)


def test_every_string_is_in_both_languages():
    assert shape(STRINGS["ko"]) == shape(STRINGS["en"])


def test_only_the_waiters_notices_speak_of_allergies():
    for words in STRINGS.values():
        shared = json.dumps([words[part] for part in ("documents", "steps", "troubles", "ways")], ensure_ascii=False)
        assert "allerg" not in shared.lower() and "알레르기" not in shared


def test_every_step_that_a_graph_announces_has_words():
    assert set(get_args(get_type_hints(announce)["step"])) <= STRINGS["en"]["steps"].keys()


def test_every_file_is_served_under_a_policy_that_allows_nothing_inline_or_remote(client):
    for path in ["", *(f"/{file.name}" for file in STATIC.glob("[!.]*"))]:
        policy = client.get(f"/chat{path}").raise_for_status().headers["Content-Security-Policy"]
        allowed = {source for directive in policy.split(";") for source in directive.split()[1:]}
        assert policy.startswith("default-src 'none'")
        assert allowed == {"'none'", "'self'", "'script'"}


@pytest.mark.parametrize("name", ["routes.py", "..%2Froutes.py", "missing.js"])
def test_nothing_but_the_pages_files_is_served(client, name):
    assert client.get(f"/chat/{name}").status_code == 404


def test_a_file_that_the_browser_has_is_not_sent_again(client):
    tag = client.get("/chat/main.js").headers["ETag"]
    assert client.get("/chat/main.js", headers={"If-None-Match": tag}).status_code == 304
    assert client.get("/chat/page.css", headers={"If-None-Match": tag}).status_code == 200


def test_a_link_with_a_trailing_slash_keeps_its_options(client):
    assert client.get("/chat/?lang=ko").url == "http://testserver/chat?lang=ko"
