"""`hansang simulate`: runs scenarios as tests."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import ScenarioError, SettingsError
from .console import JsonFlag, err, out, print_json

if TYPE_CHECKING:
    from rich.progress import Progress

    from ..simulation.own_graphs import FolderTarget
    from ..simulation.remote import RemoteTarget
    from ..simulation.reports import SimulationReport
    from ..simulation.runner import Trial
    from ..simulation.scenario import Scenario
    from ..simulation.targets import Target

app = typer.Typer()

_SHOWN_PROBLEMS = 3
_LABELS = {
    "passed": ("ok", "green"),
    "failed": ("FAILED", "red"),
    "error": ("ERROR", "yellow"),
    "not_run": ("not run", "dim"),
    "not_checked": ("not checked", "dim"),
}


@app.command(epilog="Example: hansang simulate scenarios/ --from-menu --repeat 3")
def simulate(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Scenario files and folders. Default: the bundled scenarios.")
    ] = None,
    from_menu: Annotated[bool, typer.Option("--from-menu", help="Test every allergen, diet and price.")] = False,
    only: Annotated[str | None, typer.Option(help="Run only the scenarios whose name contains this text.")] = None,
    target: Annotated[
        str | None,
        typer.Option(help="The graph to test instead of each scenario's: a name, module:name or file.py:name."),
    ] = None,
    input_key: Annotated[str | None, typer.Option(help="The key that takes a message, if not `messages`.")] = None,
    output_key: Annotated[str | None, typer.Option(help="The key that holds the reply, if not `messages`.")] = None,
    url: Annotated[str | None, typer.Option(help="Test the assistants deployed at this address.")] = None,
    repeat: Annotated[
        int, typer.Option(min=1, max=100, help="Run each scenario this many times, and report pass^k.")
    ] = 1,
    concurrency: Annotated[int, typer.Option(min=1, max=64, help="How many conversations to run at once.")] = 4,
    model: Annotated[
        str | None, typer.Option(help="The model that plays the customers and judges the replies.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--out", help="Where to write the reports. Default: HANSANG_HOME/reports.")
    ] = None,
    langsmith: Annotated[bool, typer.Option("--langsmith", help="Record the run as a LangSmith experiment.")] = False,
    dataset: Annotated[str, typer.Option(help="The LangSmith dataset to sync the scenarios to.")] = "hansang-scenarios",
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of a scenario, and stop.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Test the graphs with simulated customers. Writes JSON, JUnit and HTML reports, and exits with 1 on a failure."""
    from ..settings import settings
    from ..simulation.loading import SCHEMA_FILE
    from ..simulation.reports import SimulationReport, write_reports

    if schema:
        print(SCHEMA_FILE.read_text("utf-8"), end="")
        return
    if langsmith and not settings().langsmith_api_key:
        raise SettingsError("--langsmith needs LANGSMITH_API_KEY. Set it in .env or the environment.")
    tested, name = _target(url, target)
    fields = {"target": name, "input_key": input_key, "output_key": output_key}
    scenarios = _chosen(paths or [], from_menu, only, tested, {key: value for key, value in fields.items() if value})
    folder = folder or settings().home.expanduser() / "reports"
    folder.mkdir(parents=True, exist_ok=True)  # Before the run, which may be long and cost money.
    if from_menu and settings().mode == "generative":
        turns = sum(len(scenario.turns) for scenario in scenarios) * repeat
        err.print(f"At least {turns:,} turns, each of which may call the model. Use --only to run fewer.")
    trials = run_with_progress(
        scenarios, "Simulating", repeat=repeat, concurrency=concurrency, model=model, target=tested
    )
    report = SimulationReport(trials, settings().mode)
    write_reports(report, folder)
    if as_json:
        print_json(report.as_json())
    else:
        _show_trials(report)
    _show_totals(report, folder)
    if langsmith:
        from ..simulation.experiment import record_experiment

        err.print(f"LangSmith experiment: {record_experiment(report, dataset)}", soft_wrap=True)
    if not report.succeeded:
        raise typer.Exit(1)


def progress_bar() -> "Progress":
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=err, transient=True, disable=not err.is_terminal, refresh_per_second=4)


def run_with_progress(
    scenarios: Sequence["Scenario"],
    title: str,
    *,
    concurrency: int,
    repeat: int = 1,
    model: str | None = None,
    target: "FolderTarget | RemoteTarget | None" = None,
) -> list["Trial"]:
    import asyncio
    from contextlib import nullcontext

    from ..graphs.user_simulator.graph import graph
    from ..simulation.runner import run_all
    from ..tracing import configure_tracing

    configure_tracing()
    bar = progress_bar()
    advance = partial(bar.advance, bar.add_task(title, total=len(scenarios) * repeat))

    async def run() -> list["Trial"]:
        async with target.in_use() if target else nullcontext():
            return await run_all(graph, scenarios, repeat=repeat, concurrency=concurrency, model=model, on_run=advance)

    with bar:
        return asyncio.run(run())


def _target(url: str | None, named: str | None) -> tuple["FolderTarget | RemoteTarget", str | None]:
    """Return what runs the assistants, and its name for the graph that --target selects."""
    from ..simulation.own_graphs import FolderTarget
    from ..simulation.remote import RemoteTarget
    from .remote import client_for, explained

    is_location = named is not None and (":" in named or named.endswith(".py"))
    if url:
        if is_location:
            raise SettingsError("--target: with --url, give an assistant's name or id on that server.")
        return RemoteTarget(client_for(url), partial(explained, url)), named
    here = FolderTarget()
    if named and is_location:
        return here, here.add(named)
    if named and named not in here.names:
        raise SettingsError(
            f"--target: there is no chat graph {named!r}. There are: {', '.join(here.names)}. "
            "Name another as module:name or file.py:name."
        )
    return here, named


def _chosen(
    paths: list[Path], from_menu: bool, only: str | None, target: "Target", overrides: dict[str, str]
) -> list["Scenario"]:
    from .. import samples
    from ..menu.source import current_menu
    from ..simulation.from_menu import scenarios_for
    from ..simulation.loading import scenarios_in
    from ..text.language import normalized

    scenarios = scenarios_in(paths or ([] if from_menu else [samples.SCENARIOS]), target.find_mistake, **overrides)
    if from_menu:
        scenarios += [each.model_copy(update=overrides) for each in scenarios_for(current_menu())]
    scenarios = [each for each in scenarios if normalized(only or "").lower() in each.name.lower()]
    if not scenarios:
        raise ScenarioError(f"--only: no scenario's name contains {only!r}.")
    return scenarios


def _show_trials(report: "SimulationReport") -> None:
    from rich.text import Text

    # Failures come last, so that they are still on the screen.
    for trial in sorted(report.trials, key=lambda trial: trial.outcome != "passed"):
        label, colour = _LABELS[trial.outcome]
        is_counted = report.repeat > 1 and trial.outcome != "not_checked"
        passes = f", {trial.count('passed')} of {report.repeat} passed" if is_counted else ""
        about = f" ({trial.scenario.target}{passes})"
        out.print(Text.assemble((f"{label:7} ", colour), trial.scenario.name, (about, "dim")), soft_wrap=True)
        problems = trial.worst.problems()
        for problem in problems[:_SHOWN_PROBLEMS]:
            out.print(f"{'':10}{' '.join(problem.split())}", soft_wrap=True)
        if len(problems) > _SHOWN_PROBLEMS:
            out.print(f"{'':10}and {len(problems) - _SHOWN_PROBLEMS} more")


def _show_totals(report: "SimulationReport", folder: Path) -> None:
    names = {"error": "with an error", "not_run": "not run", "not_checked": "not checked"}
    counts = ", ".join(f"{count} {names.get(outcome, outcome)}" for outcome, count in report.counts.items() if count)
    style = "red"
    if report.succeeded:
        style = "green" if report.passed else "yellow"
    err.print(f"\n{counts}; {report.turns:,} turns in {report.seconds:.1f} s ({report.mode}).", style=style)
    if report.repeat > 1 and report.pass_hats:
        err.print("  ".join(f"pass^{k} {chance:.2f}" for k, chance in report.pass_hats.items()))
    if report.checks_not_run:
        hint = " Judged criteria need a model." if report.mode == "extractive" else ""
        err.print(f"Checks not run: {report.checks_not_run}.{hint}", style="yellow")
    err.print(f"Report: {folder / 'report.html'}", soft_wrap=True)
