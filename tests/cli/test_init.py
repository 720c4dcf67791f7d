import pytest

from tests.support.cli import hansang
from tests.support.server import ROOT


@pytest.mark.parametrize("name", ["langgraph.json", ".env.example", "constraints.txt"])
def test_init_writes_the_same_files_as_a_clone_has(tmp_path, name):
    assert hansang("init", cwd=tmp_path).returncode == 0
    assert (tmp_path / name).read_text("ascii") == (ROOT / name).read_text("ascii"), "Update src/cli/templates."


def test_init_makes_the_folder_and_keeps_keys_out_of_git_and_images(tmp_path):
    folder = tmp_path / "새 식당" / "server"
    result = hansang("init", folder)
    for name in (".gitignore", ".dockerignore"):
        assert ".env" in (folder / name).read_text("ascii").splitlines()
    assert "langgraph dev" in result.stderr
    assert result.stdout == ""


def test_init_never_overwrites_and_says_what_it_kept(tmp_path):
    (tmp_path / "langgraph.json").write_text("mine", "utf-8")
    result = hansang("init", tmp_path)
    assert result.returncode == 0
    assert (tmp_path / "langgraph.json").read_text("utf-8") == "mine"
    assert "langgraph.json, which differs" in result.stderr
    assert (tmp_path / ".env.example").exists()


def test_init_refuses_a_file_in_one_line(tmp_path):
    (tmp_path / "menu.csv").touch()
    result = hansang("init", tmp_path / "menu.csv")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [f"hansang: {tmp_path / 'menu.csv'} is a file. Name a folder."]
