"""Computes automatic list numbers. A file doesn't store them, because a word processor counts them on display."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from string import ascii_lowercase

from .. import words

_LARGEST_SPELLED = 3999
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


@dataclass(frozen=True)
class ListLevel:
    template: str = ""
    """Such as `%1.%2`, where `%1` is the number of the first level."""
    style: str = "decimal"
    start: int = 1
    restarts_after: int = 99
    """Only an item in this many top levels restarts the count of this level."""
    all_digits: bool = False
    """True if every number in the label is written in digits, so that Article II has the item 2.1."""


class ListCounter:
    """Keeps the current number of one list at each level. Levels count from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def restart(self, depth: int) -> None:
        self._numbers.pop(depth, None)

    def next_label(self, levels: Mapping[int, ListLevel], depth: int) -> str:
        """Count an item, and return its label with a space after it."""
        level, numbers = levels.get(depth, ListLevel()), self._numbers
        numbers[depth] = numbers.get(depth, level.start - 1) + 1
        for other, each in levels.items():
            if other < depth:
                numbers.setdefault(other, each.start)
            elif other > depth and depth < each.restarts_after:
                self.restart(other)

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            shown = levels.get(at, ListLevel())
            return format_number(numbers.get(at, shown.start), "decimal" if level.all_digits else shown.style)

        label = re.sub(r"%(10|[1-9])", number, level.template).strip()
        return f"{label} " if label else ""


def bullet_label(bullet: str) -> str:
    return f"{bullet} " if bullet and bullet in words.load("numbering")["meaningful_bullets"] else ""


def is_number_style(style: str) -> bool:
    return style in _styles()


def format_number(number: int, style: str) -> str:
    """Write the number in a style such as `lowerRoman`, or in digits if that style can't write it."""
    return _styles().get(style, str)(number) if 0 < number <= _LARGEST_SPELLED else str(number)


@cache
def _styles() -> dict[str, Callable[[int], str]]:
    rules: dict[str, Callable[[int], str]] = {
        "digits": str,
        "roman": _roman,
        "upper_roman": lambda number: _roman(number).upper(),
        "letters": _letters,
        "upper_letters": lambda number: _letters(number).upper(),
        "columns": _columns,
        "upper_columns": lambda number: _columns(number).upper(),
        "padded": "{:02}".format,
        "ordinal": _ordinal,
        "none": lambda number: "",
    }
    word_file = words.load("numbering")
    return (
        {name: rules[rule] for rule, names in word_file["rules"].items() for name in names}
        | {name: partial(_in_tens, digits) for digits, names in word_file["tens"].items() for name in names}
        | {name: partial(_listed, items.split()) for items, names in word_file["lists"].items() for name in names}
    )


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


def _letters(number: int) -> str:
    """Count in letters. After z come aa and bb."""
    rounds, letter = divmod(number - 1, 26)
    return ascii_lowercase[letter] * (rounds + 1)


def _columns(number: int) -> str:
    """Count as spreadsheet columns do. After z come aa and ab."""
    return _columns((number - 1) // 26) + ascii_lowercase[(number - 1) % 26] if number else ""


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _in_tens(digits: str, number: int) -> str:
    """Write 23 as 이십삼 if `digits` ends with a word for ten, or else as 이삼."""
    if len(digits) > 10 and 10 <= number < 100:
        tens, ones = divmod(number, 10)
        return (digits[tens] if tens > 1 else "") + digits[10] + (digits[ones] if ones else "")
    return "".join(digits[int(digit)] for digit in str(number))


def _listed(items: list[str], number: int) -> str:
    return items[number - 1] if number <= len(items) else str(number)
