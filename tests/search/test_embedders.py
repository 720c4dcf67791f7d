import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import numpy as np
import pytest

from hansang.errors import ModelError, SettingsError
from hansang.search.embedders import embedder, passage_vectors
from hansang.search.local_model import files
from hansang.search.local_model.embeddings import LocalEmbeddings

KEY = "sk-embedding-secret"


class _EmbeddingsApi(BaseHTTPRequestHandler):
    """Keeps OpenAI's limits for text whose every byte is a token."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        sizes = [len(text.encode()) for text in request["input"]]
        status = self.server.failures.pop(0) if self.server.failures else 200
        if not 0 < min(sizes) <= max(sizes) <= 8192 or sum(sizes) > 300_000 or len(sizes) > 2048:
            status = 400
        data = [{"object": "embedding", "index": at, "embedding": [size, 1.0]} for at, size in enumerate(sizes)]
        reply = {"object": "list", "data": data} if status == 200 else {"error": {"message": f"failed for {KEY}"}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def openai(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), _EmbeddingsApi) as server:
        server.requests, server.failures = [], []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server
        server.shutdown()


def test_the_local_model_puts_translations_together():
    cat, korean, tax = np.array(
        embedder().embed_documents(["The cat is asleep.", "고양이가 자고 있다.", "Taxes rose."])
    )
    assert cat @ korean > 0.85 > 0.3 > cat @ tax


def test_any_text_gives_a_unit_vector():
    vectors = embedder().embed_documents(["", "\ud800\0", "😀" * 300])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)


def test_once_built_the_model_needs_no_hub_and_a_failed_download_says_what_to_do(monkeypatch, tmp_path):
    def offline(*args, **options):
        raise ConnectionError

    embedder()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    assert len(LocalEmbeddings().embed_query("hello")) == 384
    monkeypatch.setattr(files, "user_cache_path", lambda name: tmp_path)
    with pytest.raises(ModelError, match="Check the network"):
        LocalEmbeddings()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_collection_can_be_made_and_searched_with_openai(shelf, openai, monkeypatch):
    monkeypatch.setenv("HANSANG_EMBEDDINGS", "openai:text-embedding-3-small")
    openai.failures += [429, 500]
    shelf.sync({"a.txt": "Apples are red."})
    openai.requests.clear()
    assert shelf.matching("apple") == shelf.matching("apple") == ["a.txt"]
    assert [(one["model"], one["input"]) for one in openai.requests] == [("text-embedding-3-small", ["apple"])]


def test_openai_requests_stay_under_the_token_caps(openai):
    assert len(passage_vectors("openai:small", ["가" * 15_000] * 150 + [""])) == 151


@pytest.mark.parametrize(("status", "cause"), [(401, "key"), (404, "no such model"), (429, "rate"), (400, "rejected")])
def test_an_openai_failure_names_its_cause_and_no_key(openai, status, cause):
    openai.failures += [status] * 10
    with pytest.raises(ModelError, match=cause) as raised:
        passage_vectors("openai:small", ["apple"])
    assert KEY not in str(raised.value)
    assert len(openai.requests) <= 3


@pytest.mark.parametrize("name", ["bge", "openai:small", "python:no_such_module:make", "python:os:sep"])
def test_an_embedder_that_cannot_be_made_is_a_settings_error(name):
    with pytest.raises(SettingsError, match=name):
        embedder(name)


@pytest.mark.live
def test_openais_own_embeddings_put_translations_together():
    if "OPENAI_API_KEY" not in os.environ:
        pytest.skip("OPENAI_API_KEY is not set")
    texts = ["The cat is asleep.", "고양이가 자고 있다.", "세금이 올랐다."]
    cat, korean, tax = (windows[0] for windows in passage_vectors("openai:text-embedding-3-small", texts))
    assert cat @ korean > cat @ tax
