"""Labelled cases, kept one to a line in a text file as `input => expected`."""

from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    text: str
    expected: str
    place: str
    """The file and line, such as `dishes.txt:12`."""


def read_cases(*files: Path) -> list[Case]:
    return [
        Case(*map(str.strip, line.split("=>")), place=f"{file.name}:{number}")
        for file in files
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        if not line.startswith("#")
    ]


def place_of(case: Case) -> str:
    """A test id, so that a failure names its line."""
    return case.place
