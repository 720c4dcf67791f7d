"""What every store must do."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from hansang import samples
from hansang.errors import CollectionError
from hansang.search import sync
from hansang.search.catalog import collections


def sections(word, count):
    return "\n".join(f"# Part {number}\nAbout {word}, number {number}." for number in range(count))


def test_a_korean_word_finds_itself_with_a_particle(any_shelf):
    any_shelf.sync({"a.txt": "서울은 한국의 수도입니다.", "b.txt": "부산에는 항구가 있습니다."})
    assert any_shelf.matching("서울") == ["a.txt"]


def test_a_hit_has_its_source_page_heading_and_language(any_shelf):
    any_shelf.sync({"rules/pets.md": "# 반려동물\n고양이는 기내에 탈 수 있습니다."})
    any_shelf.sync(paths=[samples.DOCUMENTS / "mileage-programme.pdf"])
    fields = ("source", "page", "heading", "language")
    cat, miles = (any_shelf.open().search(query, 1)[0] for query in ("고양이", "award ticket Seoul Paris"))
    assert [cat[field] for field in fields] == ["rules/pets.md", None, "반려동물", "ko"]
    assert (miles["source"], miles["page"], type(miles["page"])) == ("mileage-programme.pdf", 2, int)


def test_a_second_sync_embeds_nothing_and_doubles_nothing(any_shelf, quick):
    any_shelf.sync({"a.txt": "Apples are red."})
    quick.embedded.clear()
    assert any_shelf.sync().unchanged == 1
    assert (quick.embedded, any_shelf.matching("apple")) == ([], ["a.txt"])


def test_a_file_that_shrinks_leaves_no_stale_passage_or_count(any_shelf):
    any_shelf.sync({"a.md": sections("apples", 5), "b.txt": "Pears are green."})
    assert any_shelf.sync({"a.md": sections("plums", 1)}).replaced == ["a.md"]
    assert (any_shelf.matching("apple"), any_shelf.matching("plum")) == ([], ["a.md"])
    assert any_shelf.open().summary().passages == 2
    assert any_shelf.open().rarity(["appl", "plum"]) == {"plum": pytest.approx(0.6931, abs=1e-4)}


def test_deleted_files_leave_down_to_the_last(any_shelf):
    any_shelf.sync({"a.txt": "Apples are red.", "b.txt": "Apples are sweet."})
    (any_shelf.folder / "a.txt").unlink()
    assert any_shelf.sync().removed == ["a.txt"]
    assert any_shelf.matching("apple") == ["b.txt"]
    (any_shelf.folder / "b.txt").unlink()
    assert any_shelf.sync().skipped and any_shelf.matching("apple") == ["b.txt"]
    any_shelf.sync(prune=True)
    assert any_shelf.open().search("apple") == []


def test_a_moved_folder_is_neither_embedded_again_nor_doubled(any_shelf, quick):
    any_shelf.sync({"a.txt": "Apples are red."})
    any_shelf.folder = any_shelf.folder.rename(any_shelf.folder.with_name("moved"))
    quick.embedded.clear()
    any_shelf.sync()
    assert (quick.embedded, any_shelf.matching("apple")) == ([], ["a.txt"])
    any_shelf.sync({"a.txt": "Plums are blue."})
    assert any_shelf.matching("apple") == []


def test_a_language_filter_reaches_past_better_matches_in_the_other(any_shelf):
    any_shelf.sync({"en.md": sections("Tesla", 70), "ko.txt": "전기차를 만드는 회사가 있습니다."})
    assert [hit["source"] for hit in any_shelf.open().search("Tesla", 5, "ko")] == ["ko.txt"]
    assert {hit["language"] for hit in any_shelf.open().search("전기차", 5, "en")} == {"en"}


def test_korean_file_and_collection_names_work_decomposed_too(any_shelf):
    any_shelf.name += "-규정집"
    any_shelf.sync({unicodedata.normalize("NFD", "인사 규정/휴가.txt"): "연차는 열닷새입니다."})
    assert any_shelf.name in [summary.name for summary in collections()]
    any_shelf.name = unicodedata.normalize("NFD", any_shelf.name)
    assert any_shelf.matching("휴가") == ["인사 규정/휴가.txt"]


def test_a_long_run_of_hangul_with_no_space_is_stored_whole(any_shelf):
    text = "".join(chr(0xAC00 + number * 7919 % 11172) for number in range(15_000))
    any_shelf.sync({"run.txt": text})
    assert sum(len(hit["text"]) for hit in any_shelf.open().search(text[:3000], 200)) == len(text)


def test_a_query_with_no_words_still_gets_an_answer(any_shelf):
    any_shelf.sync({"a.txt": "Apples are red."})
    searched = any_shelf.open()
    assert (len(searched.search("?!")), searched.search("?!", method="keyword"), searched.search(" ")) == (1, [], [])


def test_twenty_searches_at_once_each_get_their_own_answer(any_shelf):
    any_shelf.sync({f"f{number}.txt": f"The code is {1000 + number}." for number in range(20)})
    with ThreadPoolExecutor(20) as threads:
        found = threads.map(lambda number: any_shelf.open().search(f"code {1000 + number}")[0]["source"], range(20))
    assert list(found) == [f"f{number}.txt" for number in range(20)]


def test_a_collection_describes_itself_in_each_language(any_shelf, quick):
    any_shelf.sync({"pets.md": "# Flying with pets\nCats may fly.", "환불.md": "# 환불 규정\n열흘 안에 돌려드립니다."})
    assert any_shelf.open().summary().descriptions == {"en": "pets.md (Flying with pets)", "ko": "환불.md (환불 규정)"}


def test_a_collection_keeps_its_embedder_when_the_setting_changes(any_shelf, monkeypatch):
    first = any_shelf.sync({"a.txt": "Apples are red."}).embedder
    monkeypatch.setenv("HANSANG_EMBEDDINGS", "openai:another")
    assert any_shelf.sync({"b.txt": "Apples are sweet."}).embedder == first
    assert any_shelf.matching("apple") == ["a.txt", "b.txt"]


def test_a_forgotten_file_and_a_removed_collection_are_gone(any_shelf):
    any_shelf.sync({"a.txt": "Apples are red.", "b.txt": "Apples are sweet."})
    sync.forget(["a.txt"], any_shelf.name)
    assert any_shelf.matching("apple") == ["b.txt"]
    sync.remove(any_shelf.name)
    with pytest.raises(CollectionError, match="no collection"):
        any_shelf.open()
    (any_shelf.folder / "b.txt").unlink()
    any_shelf.sync()
    assert any_shelf.matching("apple") == ["a.txt"]
