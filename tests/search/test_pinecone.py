import itertools
import json
import time

import numpy as np
import pytest
import urllib3
from langchain_pinecone import PineconeVectorStore
from pinecone import Pinecone

from hansang.errors import CollectionError, FormatError, ModelError
from hansang.search import sync
from hansang.search.catalog import collections, open_collection
from hansang.search.stores.pinecone import client, manifest, records, store, writer
from hansang.search.stores.protocol import StoredPassage
from tests.support import pinecone_rules
from tests.support.cli import hansang
from tests.support.pinecone_double import KEY

FRUIT = {"a.txt": "Apples are red.", "b.txt": "Plums and apples are sweet.", "감.txt": "감은 가을에 익습니다."}
WRITES = ("/vectors/upsert", "/vectors/delete")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(client, "RETRIES", client.RETRIES.new(backoff_factor=0, backoff_jitter=0))


def texts(pinecone, shelf):
    return sorted(record["metadata"]["text"] for record in pinecone.settled(shelf.name).values())


def test_a_replica_with_an_empty_disk_answers_as_the_embedded_store_does(shelf, request, tmp_path):
    shelf.sync(FRUIT)
    embedded = shelf.open().search("sweet apples")
    request.getfixturevalue("pinecone")
    shelf.sync()
    replica = hansang("search", "sweet apples", "-c", shelf.name, "--json", HANSANG_HOME=str(tmp_path / "empty"))
    assert [hit | {"id": ""} for hit in json.loads(replica.stdout)] == [hit | {"id": ""} for hit in embedded]
    assert not (tmp_path / "empty").exists()


@pytest.mark.parametrize(("dimension", "metric", "cause"), [(1536, "dotproduct", "1536"), (32, "cosine", "cosine")])
def test_a_wrong_index_is_refused_before_anything_is_embedded(shelf, pinecone, quick, dimension, metric, cause):
    pinecone.create(dimension, metric)
    with pytest.raises(CollectionError, match=cause):
        shelf.sync(FRUIT)
    assert (pinecone.namespaces, quick.embedded) == ({}, [])


def test_an_unchanged_folder_writes_nothing(shelf, pinecone):
    shelf.sync(FRUIT)
    pinecone.requests.clear()
    shelf.sync()
    assert not [path for path, _ in pinecone.requests if path in WRITES]


@pytest.mark.parametrize("status", [429, 503])
def test_passing_refusals_are_retried(shelf, pinecone, status):
    statuses = itertools.cycle([status, status, None])
    pinecone.interfere = lambda path, request: next(statuses)
    shelf.sync(FRUIT)
    assert shelf.matching("plum") == ["b.txt"]


@pytest.mark.parametrize(("status", "cause"), [(429, "rate limit"), (500, "failing"), (403, "refused")])
def test_a_lasting_refusal_names_its_cause_and_no_key(shelf, pinecone, status, cause):
    shelf.sync(FRUIT)
    pinecone.interfere = lambda path, request: status
    with pytest.raises(CollectionError, match=cause) as raised:
        shelf.matching("plum")
    assert KEY not in str(raised.value)
    del pinecone.interfere
    assert shelf.matching("plum") == ["b.txt"]


def test_a_wrong_key_is_an_error_and_not_the_sample(shelf, pinecone, monkeypatch):
    monkeypatch.setenv("PINECONE_API_KEY", "wrong")
    for call in (open_collection, collections):
        with pytest.raises(CollectionError, match="PINECONE_API_KEY"):
            call()


def test_a_service_that_hangs_is_given_up_on(shelf, pinecone, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", urllib3.Timeout(0.05))
    pinecone.interfere = lambda path, request: time.sleep(1)
    with pytest.raises(CollectionError, match="in time"):
        collections()


def test_listing_creates_no_index(shelf, pinecone):
    assert (collections(), pinecone.index) == ([], None)


def test_a_write_that_never_shows_is_an_error(shelf, pinecone, monkeypatch):
    shelf.sync(FRUIT)
    monkeypatch.setattr(client, "WAIT_SECONDS", 0.1)
    pinecone.lag = 60
    with pytest.raises(CollectionError, match="doesn't show"):
        shelf.sync({"a.txt": "Figs are soft."})


@pytest.mark.parametrize("writes", range(9))
def test_a_sync_cut_off_at_any_write_leaves_one_version_and_the_next_tidies_up(shelf, pinecone, writes):
    shelf.sync({"a.md": "# One\nOld apples.\n# Two\nOld pears."})
    counted = itertools.count()
    pinecone.interfere = lambda path, request: 400 if path in WRITES and next(counted) >= writes else None
    with pytest.raises(CollectionError):
        shelf.sync({"a.md": "# One\nNew apples.\n# Two\nNew pears.\n# Three\nNew figs."})
    assert (len(shelf.matching("old")), len(shelf.matching("new"))) in [(2, 0), (0, 3)]
    del pinecone.interfere
    shelf.sync()
    assert texts(pinecone, shelf) == ["One\nNew apples.", "Three\nNew figs.", "Two\nNew pears."]
    assert len(pinecone.settled(records.windows_namespace(shelf.name))) == 3
    assert sorted(id_.partition("#")[0] for id_ in pinecone.settled(manifest.NAMESPACE)) == ["head", "part"]


def test_a_running_server_sees_another_machines_change_at_its_next_search(shelf, pinecone, monkeypatch):
    monkeypatch.setattr(store, "FRESH_SECONDS", 3600)
    shelf.sync(FRUIT)
    assert shelf.matching("red") == ["a.txt"]
    shelf.write({"a.txt": "Figs are soft."})
    assert hansang("ingest", shelf.folder, "-c", shelf.name).returncode == 0
    assert (shelf.matching("fig"), shelf.matching("red")) == (["a.txt"], [])


def test_a_writer_stops_when_another_machine_takes_over(shelf, pinecone):
    shelf.sync(FRUIT)
    rival = manifest.Manifest(client.Client(KEY, pinecone.index["name"], pinecone.url, "aws", "us-east-1"), shelf.name)
    assert rival.head()
    with pytest.raises(CollectionError, match="Another machine"):
        shelf.sync({"a.txt": "Figs are soft."}, progress=lambda done, total: rival.claim("rival", 32))
    assert (shelf.matching("fig"), shelf.matching("red")) == ([], ["a.txt"])


@pytest.mark.parametrize(("failure", "checkpoint"), [(ModelError("spent"), 3600), (KeyboardInterrupt(), 0)])
def test_a_sync_that_stops_keeps_what_it_had_embedded(shelf, pinecone, monkeypatch, failure, checkpoint):
    monkeypatch.setattr(writer, "CHECKPOINT_SECONDS", checkpoint)

    def fail_late(done, total):
        if done > 64:
            raise failure

    with pytest.raises(type(failure)):
        shelf.sync({f"{number}.txt": f"Note {number}." for number in range(70)}, progress=fail_late)
    assert len(shelf.sync().added) == 6


def test_a_large_collection_stays_within_every_request_limit(shelf, pinecone):
    def words(file):
        return " ".join(str(number) for number in range(file * 120, file * 120 + 120))

    shelf.sync({"big.md": "\n".join(f"# Part\n{words(part)}" for part in range(1050))})
    assert len(pinecone.settled(manifest.NAMESPACE)) > 2
    assert len(shelf.open().search("part 77", 200)) == 200
    shelf.sync({"big.md": "Figs are soft."})
    assert texts(pinecone, shelf) == ["Figs are soft."]
    assert len(pinecone.settled(records.windows_namespace(shelf.name))) == 1


def test_the_largest_entry_fits_a_record():
    passage = {"source": "가" * 1300, "page": 1, "heading": "가" * 5000, "language": "ko", "text": "😀" * 1000}
    entry = StoredPassage("v-0", passage, np.arange(20_000, dtype=np.uint32), np.ones((31, 384), np.int8))
    made = records.record(entry, 100)
    request = {"vectors": [made | {"sparseValues": made["sparse_values"]}]}
    assert not list(pinecone_rules.limit_faults("/vectors/upsert", request, {"dimension": 384, "metric": "dotproduct"}))


def test_langchain_reads_a_collection_and_its_own_records_are_left_alone(shelf, pinecone, quick):
    shelf.sync(FRUIT)
    index = Pinecone(KEY, pinecone.url).Index(host=pinecone.url)
    theirs = PineconeVectorStore(index, quick, namespace=shelf.name)
    assert theirs.similarity_search("Apples are red.", k=1)[0].metadata["source"] == "a.txt"
    theirs.add_texts(["Someone else's apples."], async_req=False)
    assert len(shelf.open().search("apples")) == 3
    sync.remove(shelf.name)
    assert (texts(pinecone, shelf), pinecone.settled(manifest.NAMESPACE)) == (["Someone else's apples."], {})
    assert not pinecone.settled(records.windows_namespace(shelf.name))


def test_a_later_format_is_refused(shelf, pinecone):
    shelf.sync(FRUIT)
    pinecone.settled(manifest.NAMESPACE)[f"head#{shelf.name}"]["metadata"]["format"] = manifest.FORMAT + 1.0
    with pytest.raises(FormatError):
        shelf.open()
