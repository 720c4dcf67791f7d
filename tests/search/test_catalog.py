import json
import shutil
import subprocess

import pytest

from hansang import samples
from hansang.errors import CollectionError
from hansang.search import sample, sync
from hansang.search.catalog import collections, name_in_use, open_collection
from tests.support.cli import BIN, hansang


@pytest.fixture
def small_samples(shelf, monkeypatch):
    shelf.write({"a.txt": "Apples are red."})
    monkeypatch.setattr(samples, "DOCUMENTS", shelf.folder)


def as_a_new_process():
    sample._checked.clear()
    return open_collection("sample")


def test_the_sample_answers_until_something_is_ingested(shelf, small_samples):
    assert (open_collection().summary().name, open_collection().summary().embedder) == ("sample", "local")
    assert name_in_use(None) == name_in_use("Sample") == "sample"
    sync.sync([shelf.folder])
    assert name_in_use(None) == "default"
    assert open_collection().summary().name == "default"


def test_the_sample_stays_local_when_pinecone_is_set(small_samples, pinecone):
    assert open_collection().summary().name == "sample"
    assert ([summary.name for summary in collections()], pinecone.index) == (["sample"], None)


@pytest.mark.parametrize("owner", ["has documents on disk", "serves guests"])
def test_an_empty_pinecone_index_is_an_error_where_the_sample_cannot_be_meant(shelf, owner, request, monkeypatch):
    shelf.write({"a.txt": "Apples are red."})
    if owner == "serves guests":
        monkeypatch.setenv("HANSANG_API_KEY", "the-owners-key")
    else:
        sync.sync([shelf.folder])
    request.getfixturevalue("pinecone")
    with pytest.raises(CollectionError, match=r"Pinecone index .* Run `hansang ingest PATH`"):
        open_collection()
    assert "hansang ingest PATH" in hansang("doctor").stdout
    sync.sync([shelf.folder])
    assert open_collection().summary().name == "default"


def test_the_sample_follows_the_bundled_documents(shelf, small_samples):
    open_collection()
    (shelf.folder / "a.txt").unlink()
    shelf.write({"b.txt": "Plums are blue."})
    assert [hit["source"] for hit in as_a_new_process().search("fruit")] == ["b.txt"]


def test_a_sample_built_at_another_path_is_not_written_again(shelf, small_samples, empty_home, monkeypatch):
    open_collection()
    built = (empty_home / "collections/sample.sqlite").read_bytes()
    monkeypatch.setattr(samples, "DOCUMENTS", shutil.copytree(shelf.folder, shelf.folder.with_name("elsewhere")))
    as_a_new_process()
    assert (empty_home / "collections/sample.sqlite").read_bytes() == built


def test_processes_that_start_together_all_answer_from_the_whole_sample(empty_home, tmp_path):
    command = [BIN / "hansang", "search", "refund", "-k", "200", "--json"]
    processes = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in processes)
    assert first == second
    assert len(json.loads(first)) == open_collection().summary().passages


def test_nothing_can_be_ingested_into_the_sample(shelf):
    with pytest.raises(CollectionError, match="bundled"):
        sync.sync([shelf.folder], "Sample")


@pytest.mark.parametrize("name", ["../other", "/etc/passwd", "a/b", "a\\b", "a.b", "a b", "a\n", "-a", "x" * 65])
def test_a_name_like_a_path_is_refused(empty_home, name):
    with pytest.raises(CollectionError, match="can't name a collection"):
        open_collection(name)


def test_an_unknown_name_says_how_to_make_it_and_creates_nothing(empty_home):
    with pytest.raises(CollectionError, match="hansang ingest PATH --collection rules"):
        open_collection("rules")
    assert not empty_home.exists()
