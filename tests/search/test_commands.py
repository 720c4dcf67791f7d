import json

import pytest
from typer.testing import CliRunner

from hansang.cli.main import app
from tests.support.cli import hansang


@pytest.fixture
def run(shelf, monkeypatch):
    monkeypatch.chdir(shelf.folder)
    return lambda *arguments, stdin=None: CliRunner().invoke(app, arguments, stdin)


def test_ingest_names_a_bad_file_indexes_the_rest_and_exits_with_1(shelf):
    shelf.write({"good.txt": "Apples are red.", "[bad].pdf": "not a PDF", "photo.jpg": ""})
    ran = hansang("ingest", shelf.folder)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert all(words in ran.stderr for words in ("Skipped [bad].pdf: ", "photo.jpg", "1 added", "1 skipped"))


def test_a_folder_with_no_documents_is_an_error_and_makes_no_collection(run):
    assert "No documents" in str(run("ingest", ".").exception)
    assert run("collections", "list", "--json").stdout == "[]\n"


def test_a_mistyped_path_is_one_error(run):
    assert "nope: No such file" in str(run("ingest", "nope").exception)


def test_search_gives_a_line_of_json_for_each_line_of_input(shelf, run):
    shelf.write({"a.txt": "Apples are red.", "b.txt": "자두는 답니다."})
    assert run("ingest", ".").exit_code == 0
    lines = run("search", "-k", "1", "--json", stdin="apple\n\n자두\n").stdout.splitlines()
    assert [[hit["source"] for hit in json.loads(line)] for line in lines] == [["a.txt"], [], ["b.txt"]]
    assert "1. a.txt" in run("search", "apple").stdout


def test_collections_and_files_can_be_listed_and_removed(shelf, run):
    shelf.write({"a.txt": "Apples are red.", "b.txt": "Plums are blue."})
    run("ingest", ".", "-c", "fruit")
    run("collections", "forget", "a.txt", "-c", "fruit")
    assert [file["source"] for file in json.loads(run("collections", "files", "fruit", "--json").stdout)] == ["b.txt"]
    assert run("collections", "list").stdout.splitlines()[2].split()[:3] == ["fruit", "1", "1"]
    assert run("collections", "remove", "fruit").exit_code == 0
    assert "no collection" in str(run("collections", "remove", "fruit").exception)
    assert (shelf.folder / "a.txt").exists()
