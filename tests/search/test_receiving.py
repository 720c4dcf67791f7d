from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansang.errors import CollectionError, DocumentError
from hansang.reasoning.documents.welcome import example_questions
from hansang.search import sync
from hansang.search.catalog import name_in_use, open_collection
from hansang.search.project_folder import apply_changes
from hansang.search.receiving import IncomingFile, receive, source_from
from hansang.search.receiving_process import receive_apart


@pytest.fixture
def sent(tmp_path_factory):
    def sent(name, text, **more):
        location = tmp_path_factory.mktemp("received") / f"0{PurePosixPath(name).suffix}"
        location.write_text(text, "utf-8")
        return IncomingFile(location, name, **more)

    return sent


def sources(name):
    return sorted(file.source for file in open_collection(name).files())


def test_an_upload_replaces_its_namesake_and_no_other_file(any_shelf, sent):
    any_shelf.sync({"hours.txt": "We open at nine.", "hr/leave.txt": "Leave is fifteen days."})
    files = [
        sent("hr/leave.txt", "Leave is twenty days."),
        sent("hours.txt", "We open at nine."),
        sent("leave.txt", "Ask."),
    ]

    report = receive(files, any_shelf.name)

    assert (report.added, report.replaced, report.unchanged, report.removed) == (["leave.txt"], ["hr/leave.txt"], 1, [])
    assert (any_shelf.matching("twenty"), any_shelf.matching("fifteen")) == (["hr/leave.txt"], [])
    assert sources(any_shelf.name) == ["hours.txt", "hr/leave.txt", "leave.txt"]


def test_a_bad_file_is_named_as_its_owner_names_it_and_loses_nothing(shelf, sent):
    receive([sent("rules.txt", "No smoking.")], shelf.name)
    broken = sent("새 규정.pdf", "not a PDF", replaces="upload:rules.txt")

    report = receive([broken, sent("a.txt", "First."), sent("./a.txt", "Second."), sent("x" * 501, "?")], shelf.name)

    assert sorted(message.partition(":")[0] for message in report.skipped) == ["a.txt", "x" * 80, "새 규정.pdf"]
    assert "received" not in str(report)
    assert sources(shelf.name) == ["a.txt", "rules.txt"] and shelf.matching("first") == ["a.txt"]


def test_a_file_can_take_the_place_of_one_with_another_name(any_shelf, sent):
    receive([sent("old.txt", "Fees are five."), sent("new.md", "A draft.")], any_shelf.name)

    report = receive([sent("new.md", "Fees are six.", replaces="upload:old.txt")], any_shelf.name)

    assert report.replaced == sources(any_shelf.name) == any_shelf.matching("six") == ["new.md"]


@given(st.text("./\\\n\0a가 ", max_size=12))
def test_a_source_never_leads_up_or_from_the_root(name):
    try:
        source = source_from(name)
    except DocumentError:
        assert not name.strip("./")
    else:
        assert source.isprintable() and not {"", ".", ".."} & set(source.split("/")) and source_from(source) == source


def test_a_sync_keeps_uploads_even_when_it_prunes_and_replaces_a_namesake(shelf, sent, monkeypatch):
    receive([sent("note.txt", "Uploaded."), sent("hours.txt", "We open at nine.")], shelf.name)
    monkeypatch.chdir(shelf.folder)

    report = shelf.sync({"hours.txt": "We open at ten."}, prune=True)

    assert (report.replaced, report.removed, report.missing) == (["hours.txt"], [], [])
    assert sync.forget(["."], shelf.name) == ["hours.txt"]
    assert sync.forget(["note.txt"], shelf.name) == ["note.txt"]


def test_the_example_questions_follow_a_replaced_file(shelf, sent):
    for heading in ("Parking", "Laundry"):
        receive([sent("guide.md", f"# Guide\n## {heading}\nIt is free for all our guests.")], shelf.name)
        assert heading in str(example_questions(shelf.open(), "en"))


def test_a_default_collection_that_starts_over_is_not_the_sample(any_shelf, sent):
    receive([sent("hours.txt", "We open at nine.")], "default")

    sync.start_over("default")

    assert name_in_use(None) == "default" and open_collection().search("nine") == []
    sync.remove("default")


def test_a_process_of_its_own_tells_each_step_and_its_failure(shelf, sent):
    steps = []

    report = receive_apart([sent("a.txt", "First."), sent("b.txt", "Second.")], shelf.name, steps.append)

    assert report.added == ["a.txt", "b.txt"] == sources(shelf.name)
    assert [(step.stage, step.file) for step in steps[:3]] == [
        ("reading", "a.txt"),
        ("reading", "b.txt"),
        ("indexing", "b.txt"),
    ]
    assert steps[-1].share == 1
    with pytest.raises(CollectionError, match="bundled"):
        receive_apart([sent("a.txt", "First.")], "sample", steps.append)


def test_a_file_that_crashes_its_reader_loses_no_other(shelf, sent, tmp_path, monkeypatch):
    crash = "lambda event, args: event == 'open' and str(args[0]).endswith('.md') and os._exit(1)"
    (tmp_path / "sitecustomize.py").write_text(f"import os, sys\nsys.addaudithook({crash})", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    report = receive_apart([sent("a.txt", "First."), sent("b.md", "Second."), sent("c.txt", "Third.")], shelf.name, str)

    assert report.added == ["a.txt", "c.txt"] and report.skipped[0].startswith("b.md: its reader crashed")


@pytest.fixture
def built(shelf, monkeypatch):
    """The volume of an image's first start."""
    monkeypatch.setenv("HANSANG_HOME_IS_SHARED", "true")
    shelf.name = "default"
    shelf.sync({name: f"The {name} of spring." for name in ("a.txt", "b.txt", "c.txt", "hr/d.txt")})
    assert apply_changes(shelf.folder) == []
    return shelf


def test_a_rebuilt_image_serves_its_changes_and_keeps_the_owners(built, sent, quick):
    receive([sent("note.txt", "Uploaded."), sent("a.txt", "Uploaded too.")], "default")
    sync.forget(["b.txt"], "default")
    built.write({"c.txt": "Autumn.", "e.txt": "Autumn again."})
    (built.folder / "hr/d.txt").unlink()
    quick.embedded.clear()

    assert apply_changes(built.folder) == apply_changes(built.folder) == []

    assert sources("default") == ["a.txt", "c.txt", "e.txt", "note.txt"] and len(quick.embedded) == 2
    assert (built.matching("uploaded"), built.matching("autumn")) == (["a.txt", "note.txt"], ["c.txt", "e.txt"])


def test_an_image_with_no_documents_leaves_only_the_uploads(built, sent):
    receive([sent("a.txt", "Uploaded.")], "default")

    apply_changes(built.folder.with_name("missing"))

    assert sources("default") == ["a.txt"]


def test_an_images_documents_never_reach_pinecone(built, pinecone):
    assert apply_changes(built.folder) == []
    assert sync.writable("default").store.header() is None
