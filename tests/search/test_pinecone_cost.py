"""Downloading little from Pinecone, and finding the same for it."""

import itertools
import random

import pytest

from hansang.errors import CollectionError
from hansang.search import catalog
from hansang.search.results import Earlier
from hansang.search.stores.pinecone import manifest, records, searcher
from tests.support.graphs import DOCUMENT_GRAPHS, Thread

FRUIT = {"a.txt": "Apples are red.", "b.txt": "Plums and apples are sweet.", "감.txt": "감은 가을에 익습니다."}
KOREAN = "직원은 휴가를 신청할 때 부서장의 승인을 받고 출장비와 식대는 영수증으로 정산한다 교육 장비 보안 계약"
ENGLISH = "staff request leave with approval from their manager and claim travel costs against receipts"


def handbook(sentence, sections, length):
    chance, words = random.Random(0), sentence.split()
    return "\n".join(
        f"# {words[0]} {number}\n" + ". ".join(" ".join(chance.choices(words, k=12)) for _ in range(length))
        for number in range(sections)
    )


def found(shelf, query, **options):
    return [hit | {"id": ""} for hit in shelf.open().search(query, **options)]


def downloads(pinecone):
    return [path for path, _ in pinecone.requests if path.endswith(("/search", "/fetch"))]


def as_format(number, pinecone, shelf):
    """Leaves what that format stored, and a process that has not seen it yet."""
    for record in pinecone.settled(shelf.name).values():
        del record["metadata"]["key"]
    pinecone.settled(manifest.NAMESPACE)[f"head#{shelf.name}"]["metadata"]["format"] = float(number)
    del pinecone.namespaces[records.windows_namespace(shelf.name)]
    catalog._in_pinecone.cache_clear()


@pytest.mark.parametrize(("graph", "embeddings"), list(zip(DOCUMENT_GRAPHS, ["local", "wide", "wide"], strict=True)))
async def test_a_question_and_its_follow_up_each_download_under_60_kb(shelf, pinecone, monkeypatch, graph, embeddings):
    monkeypatch.setenv(*(("QUICK_DIMENSION", "1536") if embeddings == "wide" else ("HANSANG_EMBEDDINGS", "local")))
    shelf.sync({"규정.md": handbook(KOREAN, 40, 12), "rules.md": handbook(ENGLISH, 30, 7)})
    thread = Thread(graph, collection=shelf.name)
    for question in ("출장비는 어떻게 정산하나요?", "그럼 식대는요?"):
        catalog._in_pinecone.cache_clear()
        pinecone.sent.clear()
        answer = await thread.say(question)
        assert answer["citations"][0]["source"] == "규정.md"
        assert 10_000 < sum(pinecone.sent) < 60_000


@pytest.mark.parametrize(
    ("query", "options", "source"),
    [
        ("article 7 travel costs", {}, "law.md"),
        ("travel costs", {"earlier": Earlier("staff receipts", "short.md")}, "short.md"),
    ],
)
def test_what_ranking_favours_is_found_behind_many_closer_matches(shelf, request, query, options, source):
    crowd = "\n".join(f"# Note\nStaff claim travel costs with receipts, see article 7, case {n}." for n in range(40))
    short = "# Note\nStaff claim travel costs with receipts, see the office on the second floor, case 99."
    shelf.sync({"crowd.md": crowd, "law.md": "# Article 7\nTravel is repaid at cost.", "short.md": short})
    embedded = found(shelf, query, k=1, **options)
    request.getfixturevalue("pinecone")
    shelf.sync()
    assert found(shelf, query, k=1, **options) == embedded
    assert embedded[0]["source"] == source


def test_a_passage_is_downloaded_once_and_never_outlives_its_file(shelf, pinecone):
    shelf.sync(FRUIT)
    shelf.matching("apple")
    pinecone.requests.clear()
    assert (shelf.matching("red"), downloads(pinecone)) == (["a.txt"], [])
    shelf.sync({"a.txt": "Cherries are red."})
    assert found(shelf, "red")[0]["text"] == shelf.open().read("a.txt", [0])[0]["text"] == "Cherries are red."


def test_the_passage_that_was_used_longest_ago_leaves_a_full_cache(shelf, pinecone, monkeypatch):
    monkeypatch.setattr(searcher, "CACHED_PASSAGES", 2)
    shelf.sync(FRUIT)
    collection, counts = shelf.open(), []
    for source in ("a.txt", "b.txt", "a.txt", "감.txt", "a.txt", "b.txt"):
        pinecone.requests.clear()
        collection.read(source, [0])
        counts.append(len(downloads(pinecone)))
    assert counts == [1, 1, 0, 1, 0, 1]


def test_what_an_approximate_filter_misses_is_fetched(shelf, pinecone):
    shelf.sync(FRUIT)
    whole = found(shelf, "sweet apples")
    catalog._in_pinecone.cache_clear()
    for namespace in (shelf.name, records.windows_namespace(shelf.name)):
        for record in pinecone.settled(namespace).values():
            record["metadata"]["key"] = "missed"
    assert found(shelf, "sweet apples") == whole


def test_the_passages_of_an_unfinished_ingest_crowd_out_no_others(shelf, pinecone):
    shelf.sync(FRUIT)
    pinecone.interfere = lambda path, request: 400 if "part#" in str(request.get("vectors", "")) else None
    with pytest.raises(CollectionError):
        shelf.sync({"new.md": "# Apples\nApples, apples.\n" * 100})
    assert shelf.matching("apples", k=5) == ["a.txt", "b.txt"]


@pytest.mark.parametrize(("number", "writes"), [(1, 0), (2, 2), (2, 4)])
def test_an_earlier_format_is_searched_as_it_is_and_upgraded_with_no_embedding(shelf, pinecone, quick, number, writes):
    shelf.sync(FRUIT)
    expected = found(shelf, "sweet apples")
    as_format(number, pinecone, shelf)
    quick.embedded.clear()
    assert shelf.open().read("a.txt", [0])[0]["text"] == "Apples are red."

    counted = itertools.count()
    pinecone.interfere = lambda path, request: 400 if path == "/vectors/upsert" and next(counted) >= writes else None
    with pytest.raises(CollectionError):
        shelf.sync()
    assert (found(shelf, "sweet apples"), shelf.open().store.remote()) == (expected, None)

    del pinecone.interfere
    assert (shelf.sync().unchanged, quick.embedded) == (3, [])
    catalog._in_pinecone.cache_clear()
    assert shelf.open().store.remote()
    pinecone.requests.clear()
    assert found(shelf, "sweet apples") == expected
    assert "/vectors/fetch" not in downloads(pinecone)


def test_a_file_can_change_in_the_ingest_that_upgrades(shelf, pinecone):
    shelf.sync(FRUIT)
    as_format(2, pinecone, shelf)
    shelf.sync({"a.txt": "Figs are soft."})
    assert (shelf.matching("fig"), shelf.matching("apple")) == (["a.txt"], ["b.txt"])
    assert len(pinecone.settled(records.windows_namespace(shelf.name))) == 3
