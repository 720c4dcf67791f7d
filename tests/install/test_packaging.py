"""The package as someone gets it who has no clone."""

import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tests.support.cli import BIN
from tests.support.graphs import DOCUMENT_GRAPHS, said
from tests.support.server import ROOT, dev_server

pytestmark = [pytest.mark.integration, pytest.mark.skipif(not shutil.which("uv"), reason="needs uv on PATH")]


def run(*command, cwd=None):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the work tree's files, since a build leaves folders behind that the next one would pack."""
    copy = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "src", copy / "src", ignore=shutil.ignore_patterns("__pycache__", ".DS_Store"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("uv", "build", "--out-dir", folder, cwd=source)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_in_src_and_nothing_else(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path.relative_to(source / "src") for path in (source / "src").rglob("*") if path.is_file())
    assert packed == {f"hansang/{path.as_posix()}" for path in files}


def test_the_wheel_installs_no_top_level_module_but_hansang(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0] for name in archive.namelist() if ".dist-info/" not in name} == {"hansang"}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_and_langgraph_dev_in_an_empty_folder_give_the_whole_product(origin, source, wheel, tmp_path):
    environment, folder = tmp_path / "environment", tmp_path / "restaurant"
    run("uv", "venv", "--python", sys.executable, environment, cwd=tmp_path)
    requirement = wheel if origin == "wheel" else f"git+{source.as_uri()}"
    # Run in `source` to get the versions that its `exclude-newer` date fixes.
    run("uv", "pip", "install", "--python", environment, requirement, cwd=source)
    commands = environment / BIN.name
    run(commands / "hansang", "init", folder, cwd=tmp_path)
    shutil.copy(folder / ".env.example", folder / ".env")

    with dev_server(folder=folder, bin_folder=commands, HANSANG_HOME="") as url:
        client = get_sync_client(url=url, api_key=None)
        assert client.runs.wait(None, "waiter", input=said("추천 메뉴 알려 주세요"))["answer"]["dishes"]
        for graph in DOCUMENT_GRAPHS:
            answer = client.runs.wait(None, graph, input=said("When do miles expire?"))["answer"]
            assert answer["citations"][0]["source"] == "mileage-programme.pdf"
        assert client.runs.wait(None, "user_simulator", input={})["result"]["passed"]
        for file in (source / "src/server/chat/static").iterdir():
            assert httpx.get(f"{url}/chat/{file.name}").content == file.read_bytes()
