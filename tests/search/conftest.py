import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from hansang.errors import CollectionError
from hansang.search import sync
from hansang.search.catalog import open_collection
from hansang.search.embedders import embedder, query_vector
from tests.support import quick_embeddings
from tests.support.pinecone_double import PineconeDouble


@dataclass
class Shelf:
    """A folder of documents, and the collection that is made from it."""

    folder: Path
    name: str

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, "utf-8")

    def sync(self, files=None, paths=None, **options):
        self.write(files or {})
        return sync.sync(paths or [self.folder], self.name, **options)

    def open(self):
        return open_collection(self.name)

    def matching(self, query, k=200):
        """The sources of the passages that share a word with the query."""
        return sorted(hit["source"] for hit in self.open().search(query, k, method="keyword"))


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setenv("HANSANG_EMBEDDINGS", quick_embeddings.NAME)
    monkeypatch.setenv("HANSANG_RERANK", "false")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    query_vector.cache_clear()
    made = embedder(quick_embeddings.NAME)
    made.embedded.clear()
    return made


@pytest.fixture
def shelf(tmp_path, empty_home, quick):
    (tmp_path / "documents").mkdir()
    return Shelf(tmp_path / "documents", f"test-{uuid.uuid4().hex[:8]}")


@pytest.fixture
def pinecone(monkeypatch):
    with PineconeDouble() as double:
        for name, value in double.settings.items():
            monkeypatch.setenv(name, value)
        yield double
    assert not double.faults


@pytest.fixture(params=["embedded", "pinecone", "lagging pinecone", pytest.param("live", marks=pytest.mark.live)])
def any_shelf(request, shelf, monkeypatch):
    """The same shelf on each store. A live run has an index of its own, PINECONE_INDEX_NAME with `-test` added."""
    if "pinecone" in request.param:
        request.getfixturevalue("pinecone").lag = 0.03 if "lagging" in request.param else 0
    if request.param == "live":
        if "PINECONE_API_KEY" not in os.environ:
            pytest.skip("PINECONE_API_KEY is not set")
        monkeypatch.setenv("PINECONE_INDEX_NAME", os.environ.get("PINECONE_INDEX_NAME", "hansang")[:40] + "-test")
    yield shelf
    if request.param == "live":
        with suppress(CollectionError):
            sync.remove(shelf.name)
