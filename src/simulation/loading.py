"""Scenarios from files, from the bundle and from the API. A mistake is reported with its place and field."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from .. import samples
from ..errors import ScenarioError
from .scenario import Customer, Expect, Scenario, Step, Strict
from .yaml_files import documents_in, first_fault

DEFAULT = "airline-refund"
SCHEMA_FILE = Path(__file__).with_name("scenario.schema.json")
LARGEST_SCENARIO = 200_000
"""Characters of JSON."""

Field = Sequence[str | int]
Vet = Callable[[Scenario], tuple[Field, str] | None]
"""Finds a mistake that only the target can know of, and gives its field and its cause."""


def scenarios_in(paths: Iterable[Path], vet: Vet = lambda scenario: None, **overrides: str) -> list[Scenario]:
    """Every scenario in these files and folders, with `overrides` for fields. A file may hold several."""
    found: dict[str, tuple[Scenario, str]] = {}
    for file, label in {file.resolve(): (file, label) for path in paths for file, label in _files(path)}.values():
        documents = documents_in(file)
        if not documents:
            raise ScenarioError(f"{file}: it holds no scenario.")
        for number, document in enumerate(documents, 1):
            name = label if len(documents) == 1 else f"{label}-{number}"
            data = {"name": name, **document.data, **overrides} if isinstance(document.data, dict) else document.data
            scenario, place = _validated(data, document.place_of, vet), document.place_of(["name"])
            if scenario.name in found:
                raise ScenarioError(f"{place}: name: {scenario.name!r} is taken by {found[scenario.name][1]}.")
            found[scenario.name] = scenario, place
    return [scenario for scenario, _ in found.values()]


@cache
def bundled() -> dict[str, Scenario]:
    return {scenario.name: scenario for scenario in scenarios_in([samples.SCENARIOS])}


def scenario_from(given: object, vet: Vet) -> Scenario:
    """What the graph was given: nothing, a bundled scenario's name or a whole scenario. Never a place on disk."""
    if given is None or isinstance(given, str):
        name = given or DEFAULT
        if name not in bundled():
            raise ScenarioError(f"No bundled scenario is named {name[:80]!r}. They are: {', '.join(bundled())}.")
        return bundled()[name]
    if isinstance(given, Scenario):
        return given
    if len(json.dumps(given, ensure_ascii=False, default=str)) > LARGEST_SCENARIO:
        raise ScenarioError(f"The scenario is longer than the limit of {LARGEST_SCENARIO:,} characters.")
    return _validated(given, lambda field: "The scenario", vet)


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Scenario.model_json_schema()}


def choices(mistaken: str, known: Collection[str]) -> str:
    close = get_close_matches(mistaken[:80], known, 1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(known)}"


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file, and the name that its scenario has by default."""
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


def _validated(data: object, place_of: Callable[[Field], str], vet: Vet) -> Scenario:
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        field, cause = _explained(error)
    else:
        if not (fault := vet(scenario)):
            return scenario
        field, cause = fault
    dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in field).lstrip(".")
    raise ScenarioError(": ".join(filter(None, [place_of(field), dotted, cause])) + ("" if cause[-1] == "?" else "."))


def _explained(error: ValidationError) -> tuple[Field, str]:
    field, cause = first_fault(error)
    if field[:1] == ("context",) and len(field) > 2:
        return field[:2], "expected a number, true, false, text of up to 4,000 characters or a list of texts"
    if cause == "there is no such field":
        cause += f". {choices(str(field[-1]), _holder_of(field).model_fields)}"
    return field, cause


def _holder_of(field: Field) -> type[Strict]:
    if len(field) == 1:
        return Scenario
    return Customer if field[0] == "customer" else Step if isinstance(field[-2], int) else Expect
