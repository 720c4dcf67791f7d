"""Loads the word files: the words that code matches or says, in one TOML file for each topic."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load_all() -> dict[str, dict[str, Any]]:
    """Loads all files at once, so that one call in a thread leaves no disk work for the event loop."""
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("*.toml")}


def load(name: str) -> dict[str, Any]:
    return load_all()[name]


def listed(entries: str) -> list[str]:
    """Splits a list that a word file keeps as one text with commas, which is easier to read and to add to."""
    return [word for entry in entries.split(",") if (word := entry.strip())]
