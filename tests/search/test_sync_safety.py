"""A sync neither empties a collection by accident nor holds two versions of a file."""

import shutil

import pytest

from hansang import samples
from hansang.search import sync
from tests.support.cli import hansang

FRUIT = {f"{name}.txt": f"Apples and {name}." for name in ("figs", "pears", "plums", "limes")}
OLD_FEE, NEW_FEE = "The fee is 30 dollars.", "The fee is 45 dollars."


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def fees(shelf):
    return [hit["text"] for hit in shelf.open().search("fee", 50, method="keyword")]


@pytest.mark.parametrize("left", [0, 1])
def test_a_folder_that_lost_all_or_most_of_its_files_keeps_them_until_pruned(shelf, left):
    shelf.sync(FRUIT)
    for name in list(FRUIT)[left:]:
        (shelf.folder / name).unlink()
    refused = hansang("ingest", shelf.folder, "-c", shelf.name)
    assert (refused.returncode, shelf.matching("apple")) == (1, sorted(FRUIT))
    assert f"{4 - left} of its 4 files" in refused.stderr and "--prune" in refused.stderr
    assert hansang("ingest", shelf.folder, "-c", shelf.name, "--prune").returncode == 0
    assert shelf.matching("apple") == list(FRUIT)[:left]


def test_half_of_a_folder_may_leave(shelf):
    shelf.sync(FRUIT)
    for name in ("figs.txt", "pears.txt"):
        (shelf.folder / name).unlink()
    assert shelf.sync().removed == ["figs.txt", "pears.txt"]


@pytest.mark.parametrize("named", [["."], ["own", "share"]])
def test_an_unmounted_share_beside_a_larger_folder_loses_nothing(shelf, named):
    paths = [shelf.folder / name for name in named]
    shelf.sync(under("own", FRUIT) | {"share/fee.txt": OLD_FEE}, paths)
    (shelf.folder / "share/fee.txt").unlink()
    (shelf.folder / "own/figs.txt").unlink()
    report = shelf.sync({"share/desktop.ini": ""}, paths)
    assert (len(report.removed), len(report.skipped), fees(shelf)) == (1, 1, [OLD_FEE])


def test_a_folder_whose_files_all_have_no_bytes_loses_nothing(shelf):
    shelf.sync(FRUIT)
    assert shelf.sync(dict.fromkeys(FRUIT, "")).removed == []
    assert shelf.sync(FRUIT | {"figs.txt": ""}).removed == ["figs.txt"]


def test_a_pdf_with_no_bytes_keeps_its_passages_until_pruned(shelf):
    shutil.copy(samples.DOCUMENTS / "mileage-programme.pdf", shelf.folder / "miles.pdf")
    shelf.sync(FRUIT)
    assert shelf.sync({"miles.pdf": ""}).skipped == ["miles.pdf: it is empty."]
    assert shelf.matching("Paris") == ["miles.pdf"]
    assert shelf.sync(prune=True).removed == ["miles.pdf"]


def test_renaming_most_files_or_replacing_the_only_one_is_not_a_loss(shelf):
    shelf.sync({"2025.txt": OLD_FEE})
    (shelf.folder / "2025.txt").unlink()
    assert shelf.sync({"2026.txt": NEW_FEE} | under("old", FRUIT)).removed == ["2025.txt"]
    (shelf.folder / "old").rename(shelf.folder / "new")
    (shelf.folder / "new/figs.txt").unlink()
    assert shelf.sync().skipped == []
    assert (fees(shelf), len(shelf.matching("apple"))) == ([NEW_FEE], 3)


@pytest.mark.parametrize("name", ["current", "current/fee.txt", "."])
def test_a_repointed_link_replaces_the_old_version(any_shelf, name, monkeypatch):
    shelf, link = any_shelf, any_shelf.folder / "current"
    shelf.write(under("v1", {"fee.txt": OLD_FEE, "old.txt": "Apples."}) | under("v2", {"fee.txt": NEW_FEE}))
    for version in ("v1", "v2"):
        link.unlink(missing_ok=True)
        link.symlink_to(version)
        monkeypatch.chdir(link if name == "." else shelf.folder)
        monkeypatch.setenv("PWD", str(link if name == "." else shelf.folder))
        shelf.sync(paths=[name])
    assert (fees(shelf), shelf.matching("apple")) == ([NEW_FEE], [])


@pytest.mark.parametrize("order", [["v1", "current"], ["current", "v1"], ["current", "v2"], ["v2", "current"]])
def test_a_link_is_followed_though_its_folders_were_also_ingested_by_their_own_names(shelf, order):
    shelf.write({"v1/fee.txt": OLD_FEE, "v2/fee.txt": NEW_FEE})
    link = shelf.folder / "current"
    link.symlink_to("v1")
    for name in order:
        shelf.sync(paths=[shelf.folder / name])
    link.unlink()
    link.symlink_to("v2")
    shelf.sync(paths=[link])
    assert fees(shelf) == [NEW_FEE]
    assert len(sync.forget([shelf.folder / "v2"], shelf.name)) == 1


@pytest.mark.parametrize("others", [{}, FRUIT], ids=["alone", "among others"])
def test_a_file_edited_in_a_renamed_folder_replaces_the_old_version(any_shelf, others):
    shelf = any_shelf
    shelf.sync(under("old", {"sub/fee.txt": OLD_FEE} | others), [shelf.folder / "old"])
    (shelf.folder / "old").rename(shelf.folder / "new")
    (shelf.folder / "new/figs.txt").unlink(missing_ok=True)
    report = shelf.sync({"new/sub/fee.txt": NEW_FEE}, [shelf.folder / "new"])
    assert (report.replaced, report.added, report.missing) == (["sub/fee.txt"], [], [])
    assert (fees(shelf), "figs.txt" in shelf.matching("apple")) == ([NEW_FEE], False)


def test_another_folder_with_a_file_of_the_same_name_is_not_taken_for_an_unmounted_one(shelf):
    shelf.sync({"share/fee.txt": OLD_FEE}, [shelf.folder / "share"])
    (shelf.folder / "share/fee.txt").unlink()
    assert shelf.sync({"branch/fee.txt": NEW_FEE}, [shelf.folder / "branch"]).missing == ["fee.txt"]
    assert sorted(fees(shelf)) == [OLD_FEE, NEW_FEE]


@pytest.mark.parametrize(
    ("named", "sources"),
    [
        (["a", "b"], ["a/hours.txt", "b/hours.txt"]),
        (["a/hours.txt", "b/hours.txt"], ["a/hours.txt", "b/hours.txt"]),
        (["x/docs", "y/docs"], ["x/docs/hours.txt", "y/docs/hours.txt"]),
    ],
)
def test_files_of_one_name_get_sources_that_tell_them_apart(any_shelf, named, sources):
    shelf, paths = any_shelf, [any_shelf.folder / name for name in named]
    shelf.sync(dict.fromkeys(sources, "Apples are sold from nine."), paths)
    assert shelf.matching("apple") == sources
    assert [shelf.sync(paths=again).unchanged for again in (paths, paths[:1])] == [2, 1]
    assert shelf.matching("apple") == sources


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("is_missing", [True, False])
def test_an_unmounted_folder_has_not_moved_to_one_that_shares_a_few_names(shelf, is_named, is_missing):
    share, branch = shelf.folder / "share", shelf.folder / "branch"
    shelf.sync(under("share", FRUIT | {"fee.txt": OLD_FEE}), [share])
    shutil.rmtree(share)
    if not is_missing:
        share.mkdir()
    alike = {"fee.txt": NEW_FEE, "figs.txt": "Figs." if is_missing else FRUIT["figs.txt"]}
    shelf.sync(under("branch", alike), [share, branch] if is_named else [branch])
    assert sorted(fees(shelf)) == [OLD_FEE, NEW_FEE] and {"pears.txt", "plums.txt"} <= set(shelf.matching("apple"))


def test_prune_empties_no_folder_while_another_is_missing(shelf):
    shelf.sync(FRUIT)
    for name in FRUIT:
        (shelf.folder / name).unlink()
    assert shelf.sync(paths=[shelf.folder, shelf.folder.with_name("mistyped")], prune=True).removed == []


def test_many_folders_with_a_file_of_one_name_each_follow_their_own(shelf, quick):
    pages = {f"{number}/index.txt": f"Apple {number}." for number in range(200)}
    shelf.write(under("old", pages))
    shelf.sync(paths=list((shelf.folder / "old").iterdir()))
    (shelf.folder / "old").rename(shelf.folder / "new")
    assert shelf.sync(paths=list((shelf.folder / "new").iterdir())).unchanged == len(quick.embedded) == 200
