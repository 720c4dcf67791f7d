"""Imports a developer's graph from disk. This runs their code, so only the command line may call it."""

import inspect
import json
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..errors import SettingsError

Graph = Pregel[Any, Any, Any, Any]
CONFIG = Path("langgraph.json")


def listed_graphs() -> dict[str, str]:
    """Return the name and location of each graph in the working folder's langgraph.json."""
    try:
        graphs = _config().get("graphs", {})
        return {name: str(entry["path"] if isinstance(entry, dict) else entry) for name, entry in graphs.items()}
    except (ValueError, KeyError, AttributeError) as error:
        raise SettingsError(f"{CONFIG} can't be read ({error!r}). `langgraph validate` checks it.") from None


def import_graph(location: str) -> Graph:
    """Import `module:name` or `file.py:name`. It may be a graph, a builder, or a function that returns either."""
    source, _, name = location.rpartition(":")
    if not source or not name:
        raise SettingsError(f"{location}: write a graph's location as module:name or file.py:name.")
    if source.endswith(".py") and not Path(source).is_file():
        raise SettingsError(f"{location}: there is no file {source}.")
    folders = [Path(), *(Path(path) for path in _config().get("dependencies", []) if path.startswith("."))]
    for folder in folders:
        _put_on_path(folder / "src")
        _put_on_path(folder)
    try:
        found = getattr(_module_in(Path(source).resolve()) if source.endswith(".py") else import_module(source), name)
        if inspect.isfunction(found) and not inspect.iscoroutinefunction(found):
            found = found({"configurable": {}}) if "config" in inspect.signature(found).parameters else found()
        if isinstance(found, StateGraph):
            found = found.compile()
    except Exception as error:
        # The developer's code may raise anything.
        raise SettingsError(f"{location} can't be loaded: {type(error).__name__}: {error}") from error
    if not isinstance(found, Pregel):
        raise SettingsError(
            f"{location} is not a graph, a builder or a plain function that makes one. "
            "If `langgraph dev` serves it, test it with --url."
        )
    return found


def _config() -> Any:
    return json.loads(CONFIG.read_text("utf-8-sig")) if CONFIG.is_file() else {}


def _module_in(file: Path) -> ModuleType:
    """Import a file. One in a package is imported as part of it, so that its relative imports work."""
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    _put_on_path(root)
    if root != file.parent:
        return import_module(".".join(file.relative_to(root).with_suffix("").parts))
    # Not by its own name, which another graph.py or an installed module may have.
    spec = spec_from_file_location(f"graph_under_test_{len(sys.modules)}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _put_on_path(folder: Path) -> None:
    if folder.is_dir() and str(folder.resolve()) not in sys.path:
        sys.path.insert(0, str(folder.resolve()))
