import json

import pytest
from langsmith.utils import get_env_var
from typer.testing import CliRunner

from hansang.cli.main import app
from hansang.errors import HansangError
from tests.simulation.langsmith_double import LangSmithDouble
from tests.support.cli import hansang

KEY = "lsv2_test_0123456789"
GOOD = "target: router_rag\nturns: [Hello!]\nalways: {status: chat}\n"
BAD = "target: router_rag\nturns: [안녕하세요]\nalways: {language: en}\n"
BROKEN = "target: router_rag\ncontext: {collection: nope}\nturns: ['When do miles expire?']\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In process, which spares each test the loading of the embedding model."""
    monkeypatch.chdir(tmp_path)
    for name, text in {"good": GOOD, "bad": BAD, "broken": BROKEN}.items():
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    return lambda *args: CliRunner().invoke(app, ["simulate", "--out", "out", *args], catch_exceptions=False)


@pytest.fixture
def langsmith(monkeypatch):
    with LangSmithDouble(KEY) as double:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", double.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
        monkeypatch.setenv("LANGSMITH_TRACING", "false")
        get_env_var.cache_clear()
        yield double
    get_env_var.cache_clear()


def test_the_bundle_passes_for_an_owner_with_their_own_menu_and_documents(tmp_path):
    (tmp_path / "menu.csv").write_text("Name,Price,Allergens\nChips,3.50,\nOmelette,6.00,egg\n", encoding="utf-8")
    (tmp_path / "notes.md").write_text("# Rules\n\nThe main rule is to lock the door by 9.", encoding="utf-8")
    assert hansang("ingest", "notes.md", cwd=tmp_path, HANSANG_HOME="home").returncode == 0

    done = hansang("simulate", "--json", cwd=tmp_path, HANSANG_HOME="home", HANSANG_MENU="menu.csv")

    scenarios = {scenario["name"]: scenario for scenario in json.loads(done.stdout)["scenarios"]}
    assert [name for name, scenario in scenarios.items() if not scenario["passed"]] == [] and done.returncode == 0
    assert "Chips" in json.dumps(scenarios["your-menu-recommendation"])
    assert {file.name for file in (tmp_path / "home/reports").iterdir()} == {"report.json", "junit.xml", "report.html"}


def test_a_failure_is_named_with_its_turn_and_exits_1(run):
    done = run("good.yaml", "bad.yaml", "--repeat", "2")

    assert done.exit_code == 1
    assert "FAILED  bad (router_rag, 0 of 2 passed)" in done.stdout
    assert "turn 1, always language: the reply is in ko, not en" in done.stdout
    assert "pass^2 0.50" in done.stderr


def test_an_error_exits_1_without_blaming_the_assistant(run):
    done = run("broken.yaml")

    assert done.exit_code == 1 and done.stdout.startswith("ERROR   broken")


def test_a_scenario_with_no_checks_is_not_checked_gets_no_score_and_exits_0(run, langsmith, tmp_path):
    (tmp_path / "bare.yaml").write_text("target: router_rag\ncontext: { collection: sample }\nturns: [Hi]", "utf-8")

    done = run("bare.yaml", "--repeat", "2", "--langsmith")

    assert (done.exit_code, done.stdout) == (0, "not checked bare (router_rag)\n")
    assert "1 not checked" in done.stderr and (len(langsmith.runs), langsmith.feedback) == (2, [])


def test_scenarios_can_be_chosen_by_name_and_aimed_at_another_graph(run):
    done = run(".", "--only", "GOOD", "--target", "react_agent")

    assert (done.exit_code, done.stdout) == (0, "ok      good (react_agent)\n")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.yaml"], "no such file"),
        (["--only", "zzz"], "no scenario's name"),
        (["--target", "zzz"], "no chat graph"),
        (["--langsmith"], "needs LANGSMITH_API_KEY"),
        (["--url", "localhost"], "not a server's address"),
    ],
)
def test_a_mistaken_option_is_refused_before_anything_runs(run, args, message):
    with pytest.raises(HansangError, match=message):
        run(*args)


def test_langsmith_gets_an_example_a_run_and_a_score_for_each_scenario_but_no_score_for_an_error(run, langsmith):
    run(".", "--langsmith")

    [dataset], [experiment] = langsmith.datasets, langsmith.sessions
    assert experiment["reference_dataset_id"] == dataset["id"]
    runs = {run["name"]: run for run in langsmith.runs}
    for name, recorded in runs.items():
        assert langsmith.examples[recorded["reference_example_id"]]["inputs"]["scenario"]["name"] == name
        assert recorded["session_name"] == experiment["name"]
    assert runs["bad"]["outputs"]["turns"][0]["customer"] == "안녕하세요" and "nope" in runs["broken"]["error"]
    scores = {feedback["run_id"]: feedback["score"] for feedback in langsmith.feedback}
    assert scores == {runs["good"]["id"]: True, runs["bad"]["id"]: False}


def test_a_second_sync_writes_only_the_scenario_that_changed(run, langsmith, tmp_path):
    run("good.yaml", "bad.yaml", "--langsmith")
    (tmp_path / "bad.yaml").write_text(GOOD, encoding="utf-8")
    run("good.yaml", "bad.yaml", "--langsmith")

    assert langsmith.example_writes == [("POST", "good"), ("POST", "bad"), ("PATCH", "bad")]
    assert (len(langsmith.datasets), len(langsmith.sessions)) == (1, 2)


def test_hiding_trace_text_keeps_the_conversation_out_of_the_experiment(run, langsmith, monkeypatch):
    monkeypatch.setenv("HANSANG_HIDE_TRACE_TEXT", "true")
    run("bad.yaml", "--langsmith")

    assert [(bool(run.get("inputs")), bool(run.get("outputs"))) for run in langsmith.runs] == [(False, False)]
    assert [feedback.get("comment") for feedback in langsmith.feedback] == [None]


def test_a_refused_key_is_named_but_not_shown_and_the_reports_are_kept(run, langsmith, tmp_path):
    langsmith.key = "another"
    with pytest.raises(HansangError, match="refused the key") as raised:
        run("good.yaml", "--langsmith")

    assert "lsv2" not in str(raised.value) and (tmp_path / "out/report.html").exists()
