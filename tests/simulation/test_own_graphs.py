"""`hansang simulate` on a developer's own graph, in process."""

import json
import sys

import pytest

from tests.simulation.own_graphs import SOURCE, TWO_TURNS
from tests.simulation.support import simulate
from tests.support.cli import hansang

KEYS = ("--input-key", "question", "--output-key", "answer")


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "library.py").write_text(SOURCE, "utf-8")
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(scenario, *options):
        (tmp_path / "case.yaml").write_text(scenario, "utf-8")
        return hansang("simulate", "case.yaml", "--out", "out", *options, cwd=tmp_path)

    yield run
    for name in [name for name in sys.modules if name.split(".")[0] in ("library", "shop")]:
        del sys.modules[name]


def passed(done):
    return done.returncode == 0 and done.stdout.startswith("ok")


@pytest.mark.parametrize(
    "place", ["library:desk", "library.py:desk", "library:desk_with_a_saver", "library:builder", "library:make_desk"]
)
def test_a_graph_keeps_each_conversation_apart_with_or_without_a_checkpointer(run, place):
    done = run(TWO_TURNS, "--target", place, "--repeat", "3")

    assert passed(done), done


def test_a_graphs_own_checkpointer_is_left_empty(run):
    assert passed(run(TWO_TURNS, "--target", "library:desk_with_a_saver"))
    assert not list(sys.modules["library"].saver.list(None))


def test_a_scenario_names_a_graph_in_langgraph_json_beside_one_of_ours(run, tmp_path):
    (package := tmp_path / "src/shop").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "parts.py").write_text(SOURCE, "utf-8")
    (package / "graph.py").write_text("from .parts import desk", "utf-8")
    graphs = {"desk": {"path": "./src/shop/graph.py:desk"}, "waiter": "hansang.graphs.waiter.graph:graph"}
    (tmp_path / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": graphs}), "utf-8")

    done = run(TWO_TURNS + "---\n{target: waiter, turns: [Hello], always: {status: chat}}")

    assert done.returncode == 0 and "2 passed" in done.stderr, done


@pytest.mark.parametrize(
    ("name", "fields", "reply"),
    [
        ("narrow", "", "MAPS"),
        ("logged", "output_key: history", "heard maps"),
        ("one_message", "input_key: message", "heard maps"),
        ("text_or_messages", "input_key: prompt", "heard maps"),
        ("nested", "input_key: text\noutput_key: result.reply\ninput: {tier: gold}", "gold maps"),
    ],
)
def test_the_line_and_the_reply_take_the_form_of_their_keys(run, name, fields, reply):
    done = run(f"turns: [maps]\nalways: {{says: {reply}}}\n{fields}", "--target", f"library:{name}")

    assert passed(done), done


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (
            ["library:desk"],
            "--input-key, which of the graph's keys takes the customer's message: question, asked, answer",
        ),
        (["library:desk", "--input-key", "question"], "--output-key, which of the graph's keys holds the reply"),
        (["library:desk", "--input-key", "qestion"], "no key `qestion`. Did you mean `question`?"),
        (["library:dsk"], "has no attribute 'dsk'"),
        (["library:Desk"], "is not a graph"),
        (["library.py"], "module:name or file.py:name"),
        (["gone.py:graph"], "there is no file gone.py"),
        (["waiter", "--input-key", "question"], "this is for a graph of your own"),
        (["library:desk", "--url", "http://127.0.0.1:1"], "give an assistant's name"),
    ],
)
def test_what_is_unclear_or_mistaken_stops_the_command_before_any_turn(run, options, told):
    done = run("turns: [maps]", "--target", *options)

    assert (done.returncode, done.stdout) == (1, "") and told in done.stderr, done


def test_an_option_that_the_graph_lacks_is_a_mistake(run):
    done = run(TWO_TURNS.replace("greeting", "greting"), "--target", "library:desk")

    assert "line 5: context.greting: there is no such option. Did you mean `greeting`?" in done.stderr


@pytest.mark.parametrize(
    ("line", "label", "told"),
    [
        ("hush", "FAILED", "no reply in `answer`"),
        ("break", "FAILED", "KeyError: 'no such shelf'"),
        ("wait", "ERROR", "interrupt"),
    ],
)
def test_a_turn_with_no_reply_never_passes_on_the_one_before(run, line, label, told):
    done = run(f"turns: [maps, {line}]\nalways: {{says: Hello}}", "--target", "library:desk", *KEYS)

    assert done.stdout.startswith(label) and told in done.stdout, done


def test_an_output_that_is_not_text_is_an_error_that_suggests_a_field(run):
    done = run("{turns: [maps], input: {tier: gold}, input_key: text}", "--target", "library:nested")

    assert done.stdout.startswith("ERROR") and "`result.reply`" in done.stdout, done


@pytest.mark.parametrize("check", ["never_offers: Hotteok", "suits: walnut", "max_model_calls: 9"])
@pytest.mark.parametrize("name", ["other_answer", "partial_answer"])
def test_a_check_that_needs_our_answer_fails_on_any_other(run, name, check):
    done = run(f"turns: [Hi]\nalways: {{language: en, {check}}}", "--target", f"library:{name}")

    assert done.stdout.startswith("FAILED") and "answer" in done.stdout and "language" not in done.stdout, done


def test_a_scenario_file_cannot_name_code(run):
    done = run("{target: 'library:desk', turns: [maps]}")

    assert "expected a name" in done.stderr and "library" not in sys.modules


@pytest.mark.parametrize("target", ["marker", "marker:graph", "marker.py:graph", "http://127.0.0.1:1"])
async def test_the_graph_imports_nothing_that_its_input_or_langgraph_json_names(target, tmp_path, monkeypatch):
    (tmp_path / "marker.py").write_text("open('imported', 'w').close()", "utf-8")
    (tmp_path / "langgraph.json").write_text(json.dumps({"graphs": {"marker": "./marker.py:graph"}}), "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    output = await simulate({"target": target, "turns": ["Hi"]})

    assert output["result"]["outcome"] == "error" and "target" in output["result"]["error"]
    assert not (tmp_path / "imported").exists()
