"""Lines that make sense only together: a list and its lead-in, or a label and what is under it."""

from collections.abc import Sequence

from .. import words
from .sentences import CELL_SEPARATOR
from .wrapping import ends_sentence, starts_item

LONGEST_LABEL = 60
LONGEST_UNMARKED_ITEM = 200


def lead_ins(lines: Sequence[str]) -> list[int | None]:
    """For each line, the number of the line that introduces its list, if it is in one."""
    found: list[int | None] = []
    for at, line in enumerate(lines):
        marker = _marker(line)
        if at and _introduces(lines[at - 1]):
            found.append(at - 1)
        elif at and marker == _marker(lines[at - 1]) and (marker or len(line) <= LONGEST_UNMARKED_ITEM):
            found.append(None if _introduces(line) else found[-1])
        else:
            found.append(None)
    return found


def belongs_with_next(line: str) -> bool:
    """A lead-in, or a label such as a glossary's term."""
    is_label = len(line) <= LONGEST_LABEL and not (ends_sentence(line) or starts_item(line) or ": " in line)
    return _introduces(line) or (is_label and CELL_SEPARATOR not in line)


def _introduces(line: str) -> bool:
    if CELL_SEPARATOR in line:
        return False
    return line.endswith((":", "：")) or any(phrase in line.lower() for phrase in words.load("documents")["lead_ins"])


def _marker(line: str) -> str:
    """What the items of one list begin with alike."""
    if not starts_item(line):
        return ""
    return "①" if "①" <= line[0] <= "⑳" else "1" if line[0].isdigit() else "a" if line[0].isalpha() else line[0]
