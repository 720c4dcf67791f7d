"""The manual stays true: its commands and code run, its links lead somewhere, its pictures match the graphs."""

import json
import os
import re
import shutil
import subprocess

import pytest

from hansang import samples
from hansang.graphs.shared.context import Context
from hansang.settings import Settings
from scripts.draw_graphs import PAGE, READMES, redrawn
from tests.support.cli import BIN
from tests.support.server import ROOT

PAGES = [*READMES, *sorted((ROOT / "docs").glob("*.md"))]
DEFAULT_URL = "http://127.0.0.1:2024"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    return [line.split("  #")[0].strip() for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.mark.parametrize(
    "code", [pytest.param(code, id=page.name) for page in PAGES for code in blocks(page, "python")]
)
@pytest.mark.integration
def test_the_code_runs_and_shows_something(code, request, tmp_path):
    if DEFAULT_URL in code:
        code = code.replace(DEFAULT_URL, request.getfixturevalue("open_server").urls[0])

    done = subprocess.run([BIN / "python", "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() or "assert " in code


@pytest.mark.integration
def test_the_readmes_commands_work_in_order(empty_home, tmp_path):
    shutil.copytree(samples.DOCUMENTS, tmp_path / "my-documents")
    (tmp_path / "my-menu.csv").write_text("Dish,Price,Allergens\nPrawn toast,6.50,shrimp\nGreen salad,5,\n", "utf-8")
    # These two run in test_served.py, and here.
    to_run = [line for line in commands(READMES[0]) if line not in ("uv run langgraph dev", "uv run pytest")]
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}

    for line in to_run:
        command = line.removeprefix("uv run ")
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, input=b"Hello\n", capture_output=True)
        assert done.returncode == 0, (line, done.stderr.decode())

    assert b"my-menu.csv: 2 dishes" in done.stdout


def test_the_korean_readme_has_the_same_commands_and_pages():
    def outline(page):
        links = re.findall(r"\]\((docs/.*?)\)", page.read_text("utf-8").replace(".ko.md", ".md"))
        return [re.sub(r'".*"', "", line) for line in commands(page)], links

    assert outline(READMES[0]) == outline(READMES[1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_page_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (file, anchor)


def test_every_setting_and_context_option_is_documented():
    variables = [field.alias or f"HANSANG_{name.upper()}" for name, field in Settings.model_fields.items()]

    for page, names in (("settings.md", variables), ("api.md", Context.model_fields)):
        text = (ROOT / "docs" / page).read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []


def test_each_graphs_picture_is_true():
    page = PAGE.read_text("utf-8")
    served = json.loads((ROOT / "langgraph.json").read_text("utf-8"))["graphs"]

    for text in (page, *(readme.read_text("utf-8") for readme in READMES)):
        assert "flowchart" in text and text == redrawn(text), "run scripts/draw_graphs.py"
    assert len(blocks(PAGE, "mermaid")) == 5
    assert set(re.findall(r"^### (\w+)", page, re.MULTILINE)) <= set(served)
