"""Loads scenarios from files, from the bundled samples and from the API. An error names the place and the field."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .. import samples
from ..errors import ScenarioError
from .scenario import Customer, Expect, Portion, Scenario, ScriptedTurn, Strict
from .yaml_files import read_documents

DEFAULT = "airline-refund"
SCHEMA_FILE = Path(__file__).with_name("scenario.schema.json")
LARGEST_SCENARIO = 200_000
"""The limit, in characters of JSON."""

FieldPath = Sequence[str | int]
FindMistake = Callable[[Scenario], tuple[FieldPath, str] | None]
"""Finds a mistake that only the target can detect, and returns its field and its cause."""


def scenarios_in(
    paths: Iterable[Path], find_mistake: FindMistake = lambda scenario: None, **overrides: str
) -> list[Scenario]:
    """Load every scenario in these files and folders. A file may hold several. `overrides` replace fields."""
    found: dict[str, tuple[Scenario, str]] = {}
    # By real path, so that a file which is named twice is read once.
    files = {file.resolve(): (file, label) for path in paths for file, label in _files(path)}
    for file, label in files.values():
        documents = read_documents(file)
        if not documents:
            raise ScenarioError(f"{file}: it holds no scenario.")
        for number, document in enumerate(documents, 1):
            name = label if len(documents) == 1 else f"{label}-{number}"
            data = {"name": name, **document.data, **overrides} if isinstance(document.data, dict) else document.data
            scenario, place = _validated(data, document.place_of, find_mistake), document.place_of(["name"])
            if scenario.name in found:
                raise ScenarioError(f"{place}: name: {scenario.name!r} is taken by {found[scenario.name][1]}.")
            found[scenario.name] = scenario, place
    return [scenario for scenario, _ in found.values()]


@cache
def bundled() -> dict[str, Scenario]:
    return {scenario.name: scenario for scenario in scenarios_in([samples.SCENARIOS])}


def scenario_from(given: object, find_mistake: FindMistake) -> Scenario:
    """Return the scenario for the graph's input: nothing, a bundled name or a whole scenario. It is never a path."""
    if given is None or isinstance(given, str):
        name = given or DEFAULT
        if name not in bundled():
            raise ScenarioError(f"No bundled scenario is named {name[:80]!r}. They are: {', '.join(bundled())}.")
        return bundled()[name]
    if isinstance(given, Scenario):
        return given
    if len(json.dumps(given, ensure_ascii=False, default=str)) > LARGEST_SCENARIO:
        raise ScenarioError(f"The scenario is longer than the limit of {LARGEST_SCENARIO:,} characters.")
    return _validated(given, lambda field: "The scenario", find_mistake)


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Scenario.model_json_schema()}


def suggestion(mistaken: str, known: Collection[str]) -> str:
    close = get_close_matches(mistaken[:80], known, 1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(known)}"


def first_fault(error: ValidationError) -> tuple[tuple[str | int, ...], str]:
    """Return a field and what is wrong with it. A misspelt field comes first, since it explains a missing one."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    plainly = {
        "extra_forbidden": "there is no such field",
        "missing": "this field is required",
        "string_pattern_mismatch": "expected a name, of letters, digits, - and _",
        "model_type": "expected fields, written as `name: value`",
        "string_type": "expected text; put quotes around it if it holds a colon",
    }
    message = plainly.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return fault["loc"], message[0].lower() + message[1:]


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file, with the default name of its scenario."""
    if not path.exists():
        raise ScenarioError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        yield path, path.stem
        return
    inside = (file.relative_to(path) for file in path.rglob("*") if file.suffix.lower() in (".yaml", ".yml"))
    visible = sorted(file for file in inside if not any(part.startswith(".") for part in file.parts))
    if not visible:
        raise ScenarioError(f"{path}: it holds no .yaml or .yml file.")
    yield from ((path / file, file.with_suffix("").as_posix()) for file in visible)


def _validated(data: object, place_of: Callable[[FieldPath], str], find_mistake: FindMistake) -> Scenario:
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        field, cause = _explained(error)
    else:
        if not (fault := find_mistake(scenario)):
            return scenario
        field, cause = fault
    dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in field).lstrip(".")
    raise ScenarioError(": ".join(filter(None, [place_of(field), dotted, cause])) + ("" if cause[-1] == "?" else "."))


def _explained(error: ValidationError) -> tuple[FieldPath, str]:
    field, cause = first_fault(error)
    if field[:1] == ("context",) and len(field) > 2:
        return field[:2], "expected a number, true, false, text of up to 4,000 characters or a list of texts"
    if cause == "there is no such field":
        cause += f". {suggestion(str(field[-1]), _model_with(field).model_fields)}"
    return field, cause


def _model_with(field: FieldPath) -> type[Strict]:
    """Return the model in which this unknown field was written."""
    match field[:-1]:
        case []:
            return Scenario
        case ["customer"]:
            return Customer
        case ["turns" | "without_model", int()]:
            return ScriptedTurn
        case [*_, "order", _, int()]:
            return Portion
    return Expect
