"""Records a finished simulation as a LangSmith experiment, on a dataset with an example for each scenario."""

import uuid
from typing import Any

from langsmith import Client
from langsmith.utils import LangSmithAuthError, LangSmithError

from ..errors import HansangError
from ..settings import settings
from ..tracing import TextlessClient
from .reports import SimulationReport
from .runner import ScenarioRun
from .scenario import Scenario


def record_experiment(report: SimulationReport, dataset: str) -> str:
    """Record the experiment and return its name. This call blocks."""
    # Unbatched, so that a failure is raised here instead of logged by a background thread.
    client = (TextlessClient if settings().hide_trace_text else Client)(auto_batch_tracing=False)
    name = f"{dataset}-{report.started:%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}"
    try:
        dataset_id, examples = _sync(client, dataset, [trial.scenario for trial in report.trials])
        about = {"mode": report.mode, "model": settings().model if report.mode == "generative" else None}
        experiment = client.create_project(
            name, reference_dataset_id=dataset_id, metadata=about, num_repetitions=report.repeat
        )
        for trial in report.trials:
            for run in trial.runs:
                _record(client, name, experiment.id, examples[trial.scenario.name], trial.scenario, run)
        client.update_project(experiment.id, end_time=max(run.ended for run in report.runs))
    except LangSmithAuthError:
        raise HansangError("LangSmith refused the key. Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT.") from None
    except LangSmithError as error:
        # The client's messages quote part of the key.
        raise HansangError(f"LangSmith did not accept the experiment ({type(error).__name__}).") from None
    return name


def _sync(client: Client, name: str, scenarios: list[Scenario]) -> tuple[uuid.UUID, dict[str, uuid.UUID]]:
    """Add new scenarios and update changed ones. Others stay, since a run may cover only some."""
    if client.has_dataset(dataset_name=name):
        dataset = client.read_dataset(dataset_name=name)
    else:
        dataset = client.create_dataset(name, description="Scenarios for the user_simulator graph.")
    held = {example.id: example.inputs for example in client.list_examples(dataset_id=dataset.id)}
    ids = {scenario.name: uuid.uuid5(dataset.id, scenario.name) for scenario in scenarios}
    examples: list[dict[str, Any]] = [{"id": ids[scenario.name], "inputs": _inputs(scenario)} for scenario in scenarios]
    if new := [example for example in examples if example["id"] not in held]:
        client.create_examples(dataset_id=dataset.id, examples=new)
    if changed := [each for each in examples if each["id"] in held and held[each["id"]] != each["inputs"]]:
        client.update_examples(dataset_id=dataset.id, updates=changed)
    return dataset.id, ids


def _inputs(scenario: Scenario) -> dict[str, Any]:
    """Return the graph's input, so that Studio can run the dataset too."""
    return {"scenario": scenario.model_dump(mode="json", exclude_defaults=True)}


def _record(
    client: Client, name: str, experiment: uuid.UUID, example: uuid.UUID, scenario: Scenario, run: ScenarioRun
) -> None:
    id_ = uuid.uuid4()
    client.create_run(
        scenario.name,
        _inputs(scenario),
        "chain",
        id=id_,
        project_name=name,
        reference_example_id=example,
        start_time=run.started,
        end_time=run.ended,
        outputs={"result": run.result, "turns": run.turns},
        error=run.result["error"],
    )
    # A run with a simulator error or no checks gets no score, because it shows nothing about the assistant.
    if run.result["outcome"] in ("passed", "failed"):
        comment = None if settings().hide_trace_text else "\n".join(run.problems()) or None
        score = run.result["passed"]
        client.create_feedback(id_, "passed", score=score, comment=comment, session_id=experiment, stop_after_attempt=3)
