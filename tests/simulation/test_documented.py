import re

from hansang import samples
from hansang.graphs.user_simulator.graph import graph
from hansang.simulation.evaluation.questions import questions_in
from hansang.simulation.loading import bundled, scenarios_in
from hansang.simulation.runner import run_all
from hansang.simulation.scenario import Expect
from tests.support.server import ROOT

MANUAL = (ROOT / "docs/simulator.md").read_text("utf-8")


def example(text, file):
    file.write_text(re.search(f"```{file.suffix[1:]}\n(.*?)```", text, re.DOTALL)[1], encoding="utf-8")
    return file


async def test_the_documented_scenario_passes(tmp_path):
    [trial] = await run_all(graph, scenarios_in([example(MANUAL, tmp_path / "example.yaml")]))

    assert (trial.outcome, trial.worst.problems()) == ("passed", [])


def test_the_manual_lists_every_check_and_counts_the_bundle():
    assert [rule for rule in Expect.model_fields if f"| `{rule}: " not in MANUAL] == []
    assert f"There are {len(bundled())}," in MANUAL


def test_the_documented_questions_fit_the_sample_collection(tmp_path):
    file = example((ROOT / "docs/choosing-a-graph.md").read_text("utf-8"), tmp_path / "questions.csv")

    questions = questions_in(file, [document.name for document in samples.DOCUMENTS.iterdir()])

    assert [len(question.sources) for question in questions] == [1, 2, 0]
