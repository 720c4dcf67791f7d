import json
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from hansang.errors import ModelError
from hansang.graphs.user_simulator.graph import graph
from hansang.simulation.reports import SimulationReport, write_reports
from hansang.simulation.runner import pass_hat, run_all
from hansang.simulation.scenario import Scenario
from tests.simulation.support import Parrot

MARKUP = '<script>alert("&")</script> ]]> {{ 7*7 }} \x1b\x00 한글'


def scenario(name, *turns, **fields):
    return Scenario.model_validate({"name": name, "target": "parrot", "turns": turns, **fields})


def moody(line):
    if line == "outage":
        raise ModelError("The model is down.")
    if line == "bug":
        raise ZeroDivisionError
    return line


@pytest.fixture
async def folder(tmp_path):
    scenarios = [
        scenario("good", "fine", always={"says": "fine"}, judge="It was kind."),
        scenario(f"bad {MARKUP}", "fine", MARKUP, "fine", always={"says": "fine"}, description=MARKUP),
        scenario("down", "outage"),
    ]
    with Parrot(moody).in_use():
        write_reports(SimulationReport(await run_all(graph, scenarios), "extractive"), tmp_path)
    return tmp_path


async def test_conversations_overlap_up_to_the_bound():
    with Parrot().in_use() as parrot:
        trials = await run_all(graph, [scenario("a", "1", "2"), scenario("b", "1")], repeat=5, concurrency=3)

    assert parrot.busiest == 3
    assert [(trial.scenario.name, len(trial.runs)) for trial in trials] == [("a", 5), ("b", 5)]


async def test_a_timed_scenario_is_rehearsed_once_so_that_loading_is_not_timed():
    with Parrot().in_use() as parrot:
        trials = await run_all(graph, [scenario("a", "plain"), scenario("b", "timed", always={"max_seconds": 1})])

    assert parrot.heard == ["timed", "plain", "timed"] and len(trials[1].runs) == 1


async def test_pass_hat_k_is_the_chance_that_k_runs_all_pass_leaving_errors_out():
    replies = iter(["yes", "no", "yes", "outage", "yes"])
    with Parrot(lambda line: moody(next(replies))).in_use():
        trials = await run_all(graph, [scenario("flaky", "?", always={"says": "yes"})], repeat=5)

    assert [pass_hat(trials, k) for k in range(1, 6)] == [0.75, 0.5, 0.25, 0, None]
    assert trials[0].outcome == "failed"


async def test_a_bug_in_the_harness_is_an_error_and_spares_the_other_scenarios():
    with Parrot(moody).in_use():
        report = SimulationReport(await run_all(graph, [scenario("a", "bug"), scenario("b", "fine")]), "extractive")

    assert [trial.outcome for trial in report.trials] == ["error", "not_checked"] and not report.passed


async def test_a_run_that_checked_nothing_does_not_pass():
    with Parrot().in_use():
        assert not SimulationReport(
            await run_all(graph, [scenario("a", "hi", judge="It was kind.")]), "extractive"
        ).passed


async def test_a_scenario_with_no_checks_is_not_checked_in_every_report(tmp_path):
    with Parrot().in_use():
        write_reports(SimulationReport(await run_all(graph, [scenario("a", "hi")], repeat=2), "extractive"), tmp_path)

    report = json.loads((tmp_path / "report.json").read_text("utf-8"))
    [entry] = report["scenarios"]
    assert {(each["passed"], each["outcome"]) for each in (entry, *entry["runs"])} == {(False, "not_checked")}
    assert (report["passed"], report["pass_hat_k"]) == (False, {})
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("skipped") == "2"
    page = LexborHTMLParser((tmp_path / "report.html").read_text("utf-8"))
    assert page.css_first("title").text().startswith("Not checked") and "passed" not in page.body.text().lower()


def test_the_json_report_has_the_counts_and_the_transcripts(folder):
    report = json.loads((folder / "report.json").read_text("utf-8"))

    assert (report["passed"], report["checks_not_run"]) == (False, 1)
    assert report["counts"] == {"passed": 1, "failed": 1, "error": 1, "not_run": 0, "not_checked": 0}
    assert report["scenarios"][1]["runs"][0]["turns"][1]["assistant"] == MARKUP


def test_junit_tells_failures_errors_and_skips_apart_whatever_the_text_holds(folder):
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite")

    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert suite.find("testcase/failure").get("message") == "turn 2, always says: not said: fine"
    assert '<script>alert("&")</script> ]]>' in suite.find("testcase[failure]/system-out").text


def test_the_page_marks_the_failing_turn_keeps_text_as_text_and_loads_nothing(folder):
    page = LexborHTMLParser((folder / "report.html").read_text("utf-8"))

    [failing] = page.css(".turn.failing")
    assert page.css_first(".problems a").attributes["href"] == f"#{failing.id}"
    assert "Turn 2" in failing.text() and '<script>alert("&")</script> ]]> {{ 7*7 }}' in failing.text()
    assert not page.css("script, link, [src]")
    assert [badge.text() for badge in page.css(".badge")] == ["Failed", "Error", "Passed"]
