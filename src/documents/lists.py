"""Finds lines that must stay together: a list and the line that introduces it, or a label and the next line."""

from collections.abc import Sequence

from .. import words
from .sentences import CELL_SEPARATOR
from .wrapping import is_label, starts_item

LONGEST_UNMARKED_ITEM = 200


def lead_ins(lines: Sequence[str]) -> list[int | None]:
    """Return, for each line, the index of the line that introduces its list, or `None`."""
    found: list[int | None] = []
    for at, line in enumerate(lines):
        marker = _marker_kind(line)
        if at and _introduces(lines[at - 1]):
            found.append(at - 1)
        elif at and marker == _marker_kind(lines[at - 1]) and (marker or len(line) <= LONGEST_UNMARKED_ITEM):
            found.append(None if _introduces(line) else found[-1])
        else:
            found.append(None)
    return found


def belongs_with_next(line: str) -> bool:
    """Whether the line introduces a list, or is a label such as a glossary term."""
    return _introduces(line) or (is_label(line) and CELL_SEPARATOR not in line)


def _introduces(line: str) -> bool:
    if CELL_SEPARATOR in line:
        return False
    return line.endswith((":", "：")) or any(phrase in line.lower() for phrase in words.load("documents")["lead_ins"])


def _marker_kind(line: str) -> str:
    """Return the kind of bullet or number that the line begins with, or "" if it is not a list item."""
    if not starts_item(line):
        return ""
    first = line[0]
    if "①" <= first <= "⑳":
        return "①"
    if first.isdigit():
        return "1"
    return "a" if first.isalpha() else first
