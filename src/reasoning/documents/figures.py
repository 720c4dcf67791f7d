"""The figures, dates and links of a text, in a form that doesn't depend on its language."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ... import words
from ...documents import SUFFIXES
from ...text.korean import particles
from ...text.language import normalized

# One character for one, so that a place in the plain text is the same place in the written one.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "‐‑–−∼〜’‘￦\xa0\u202f\u2009\u3000₂₃", "----~~''₩    23"
)
_LARGE = 10_000
Key = tuple[str | int, ...]


class FigureValue(NamedTuple):
    """One interpretation of a number.

    `size` converts it to its dimension's base unit. `tolerance` is the error that rounding may have caused.
    """

    value: float
    dimension: str = ""
    size: float = 1
    tolerance: float = 0


@dataclass
class Figure:
    """A number, date or link, which is supported if any of its amounts or keys is.

    A figure that is not `firm`, such as "a day", can support another but needs no support itself.
    """

    start: int
    end: int
    amounts: list[FigureValue] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    firm: bool = True
    written: str = ""


def figures(text: str) -> list[Figure]:
    """Return the figures in order, with their positions in the NFC-normalized text."""
    text = normalized(text)
    rest = text.translate(_PLAIN)
    found: list[Figure] = []
    # Names and idioms are found too, but the numbers inside them claim nothing.
    unclaimed = {place for match in pattern("idiom").finditer(rest) for place in range(*match.span())}
    for find in (_links, _moments, _codes, _names, _fractions, _phrases, _quantities):
        new, left = list(find(rest)), list(rest)
        for figure in new:
            figure.written = text[figure.start : figure.end]
            if figure.firm and any(key[0] in ("file", "name") for key in figure.keys):
                unclaimed.update(range(figure.start, figure.end))
            elif figure.firm:
                left[figure.start : figure.end] = "\0" * (figure.end - figure.start)
                figure.firm = find is _links or figure.start not in unclaimed
        found += new
        rest = "".join(left)
    return sorted(found, key=lambda figure: figure.start)


def pattern(name: str) -> re.Pattern[str]:
    return _compiled(words.load("figures")["patterns"][name])


@cache
def _compiled(template: str) -> re.Pattern[str]:
    return re.compile(_expanded(template), re.IGNORECASE)


def _expanded(template: str) -> str:
    spec = words.load("figures")
    lists = spec["values"] | spec["multipliers"]
    lists |= {
        "particles": [*particles("basic", "other", "ambiguous"), *spec["after_a_figure"].split()],
        "unit_words": _units(),
        "suffixes": SUFFIXES,
    }
    lists |= {"phrases": _meanings(), "numbers": [*_numbers("values"), *_numbers("multipliers")]}

    def term(match: re.Match[str]) -> str:
        if match[1] in spec["terms"]:
            return f"(?:{_expanded(spec['terms'][match[1]])})"
        return f"(?:{'|'.join(map(re.escape, sorted(lists[match[1]], key=len, reverse=True)))})"

    return re.sub(r"\{([a-z_]+)\}", term, template)


def _spaced(listed: str) -> list[str]:
    return [word.replace("_", " ") for word in listed.split()]


@cache
def _numbers(section: str) -> dict[str, float]:
    # 일 is Sunday only where a weekday is expected.
    groups = words.load("figures")[section]
    return {word: value for name in groups if name != "day_syllables" for word, value in groups[name].items()}


@cache
def _units() -> dict[str, list[tuple[str, float]]]:
    units: dict[str, list[tuple[str, float]]] = {}
    for dimension, sizes in words.load("figures")["units"].items():
        for listed, size in sizes.items():
            for word in _spaced(listed):
                units.setdefault(word, []).append((dimension, size))
    return units


@cache
def _meanings() -> dict[str, str]:
    phrases = words.load("figures")["phrases"]
    loose = {word: meaning for meaning, listed in phrases["loose"].items() for word in _spaced(listed)}
    return {**loose, **phrases["firm"]}


def _number(text: str) -> tuple[float, float]:
    """Return the value of digits, number words and multipliers, and the place value of the last digit."""
    parts: list[float] = []
    step, last = 1.0, 0.0
    for atom in pattern("atom").findall(text.lower()):
        if scale := _numbers("multipliers").get(atom):
            # In 2억 2,600만, 만 leaves 2억 alone. In 만천, 천 has nothing before it to multiply.
            kept = [part for part in (parts if last > scale else parts[:-1]) if part >= scale]
            parts = [*kept, (sum(parts[len(kept) :]) if parts[len(kept) :] else 1) * scale]
            step *= scale
        elif atom[-1].isdecimal():
            parts.append(float(atom.replace(",", "")))
            step = 10.0 ** -len(atom.partition(".")[2])
        else:
            parts.append(0.5 if atom == "half" else _numbers("values").get(atom, unicodedata.numeric(atom[0], 0)))
            step = 1
        last = scale or 0
    return sum(parts), step


def _links(text: str) -> Iterator[Figure]:
    for match in pattern("link").finditer(text):
        start = match.start("target") if match["target"] else match.start()
        link = pattern("link_end").sub("", text[start : match.end()], count=1) or match[0]
        host, slash, path = pattern("link_start").sub("", link).partition("/")
        end = min(start + len(link), match.end())
        yield Figure(start, end, keys=[("file" if match["file"] else "link", host.lower() + slash + path)])
        yield Figure(start, end, keys=[("link", host.lower()), ("file", path.rpartition("/")[2].lower())], firm=False)


def _codes(text: str) -> Iterator[Figure]:
    for match in pattern("code").finditer(text):
        groups = re.findall(r"\d+", match[0])
        # A phone number may be grouped in any way; a version may not.
        yield Figure(*match.span(), keys=[("code", ("" if len(groups[-1]) > 3 else ".").join(groups))])


def _names(text: str) -> Iterator[Figure]:
    """Find names with digits. R1T must match as written; of Llama-3, which may be 라마 3, only the number must."""
    for match in pattern("name").finditer(text):
        yield Figure(*match.span(), keys=[("name", re.sub(r"[\s-]", "", match[0].lower()))], firm=not match["gap"])


def _fractions(text: str) -> Iterator[Figure]:
    for match in pattern("fraction").finditer(text):
        over = _number(match["over"] or match["top"] or match["count"])[0] or 1
        if under := _number(match["under"] or match["bottom"] or match["share"])[0]:
            yield Figure(
                *match.span(), [FigureValue(over / under * 100, "ratio", 0.01), FigureValue(over / under, "ratio")]
            )


def _phrases(text: str) -> Iterator[Figure]:
    for match in _compiled(r"{start}(?<!\d)(?<!and a )(?:{phrases}){end}").finditer(text):
        firm = match[0].lower() in words.load("figures")["phrases"]["firm"]
        for meant in _meant(match[0].lower()):
            yield Figure(*match.span(), meant.amounts, meant.keys, firm and meant.firm)


@cache
def _meant(phrase: str) -> list[Figure]:
    return figures(_meanings().get(phrase, ""))


def _moments(text: str) -> Iterator[Figure]:
    """Find dates, times of day and weekdays."""
    templates = words.load("figures")["moments"]
    whole_day = bool(pattern("day_and_night").search(text))
    taken: set[int] = set()
    for kind in ("firm", "loose"):
        matches = [match for each in templates[kind] for match in _compiled(rf"(?<!\d){each}").finditer(text)]
        for (start, end), same in groupby(sorted(matches, key=lambda m: (m.start(), -m.end())), re.Match.span):
            if start in taken:
                continue
            taken.update(range(start, end))
            interpretations = [_moment(match, whole_day) for match in same]
            for place in range(max(len(claimed) for claimed, _ in interpretations)):
                keys = [key for claimed, _ in interpretations for key in claimed[min(place, len(claimed) - 1)]]
                years = [FigureValue(int(key[1]), "months", 12) for key in keys if key[0] == "year"]
                yield Figure(start, end, years, keys, kind == "firm")
            for _, implied in interpretations:
                yield Figure(start, end, implied.amounts, implied.keys, firm=False)


def _moment(match: re.Match[str], whole_day: bool) -> tuple[list[list[Key]], Figure]:
    """Return the interpretations of each thing that a match claims, and the figures that it implies."""
    said = {name: text.lower() for name, text in match.groupdict().items() if text}
    part = {name: int(_number(text)[0]) for name, text in said.items()}
    implied = Figure(*match.span())
    if "weekday" in said:
        syllables = words.load("figures")["values"]["day_syllables"]
        first, last = (syllables.get(said.get(name), part.get(name)) for name in ("weekday", "last_weekday"))
        length = 0 if last is None else (last - first) % 7
        return [[("weekday", (first + day) % 7)] for day in range(length + 1)], implied
    if "hour" in said:
        implied.amounts = [FigureValue(part["hour"], "hour")]
        minute = 30 if "half_past" in said else part.get("minute", 0)
        return [[("time", hour, minute) for hour in _hours(said, part["hour"], whole_day)]], implied
    year = part.get("year", part.get("short_year", 0))
    if year < 100 and said.keys() & {"year", "short_year"}:
        year += 2000 if year < 50 else 1900
    period = next((name for name in ("month", "quarter", "half") if name in part), None)
    if not period:
        return [[("year", year)], [("year", year - year % 100 + part.get("last_year", year % 100))]], implied
    days = [part[name] for name in ("day", "last_day") if name in part] or [0]
    implied.amounts = [FigureValue(day, "seconds", 86400) for day in days if day and "last_day" in part]
    implied.amounts += [FigureValue(day, "day") for day in days if day]
    if year:
        implied.amounts.append(FigureValue(year, "months", 12))
    for day in {0, *days, *range(days[0], days[-1])}:
        implied.keys += [(period, each, part[period], day) for each in (year or "any", 0)]
    return [[(period, year, part[period], day)] for day in days], implied


def _hours(said: dict[str, str], hour: int, whole_day: bool) -> list[int]:
    if hour > 12 or not hour:
        return [hour % 24]
    if "night" in said:
        return [hour % 12 + 12 * (5 < hour < 12)]
    if "am" in said or "pm" in said:
        return [hour % 12 + 12 * ("pm" in said)]
    return [hour] if whole_day or said["hour"].startswith("0") else [hour % 12, hour % 12 + 12]


def _in_units(value: float, unit: str | None, tolerance: float = 0) -> list[FigureValue]:
    return [FigureValue(value, *each, tolerance) for each in _units().get((unit or "").lower(), [("", 1)])]


def _quantities(text: str) -> Iterator[Figure]:
    """Find numbers, each with its own unit or that of a heading such as "(million USD)"."""
    headings = [
        match for match in pattern("heading").finditer(text) if match["scale"] or match["unit"] or match["before"]
    ]
    cells = {match.end(): match for match in headings if match["cell"]}
    notes = {_heading(match) for match in headings if match["scale"] and not match["cell"]}
    inside = {place for match in headings for place in range(*match.span())}
    found = []
    for match in pattern("quantity").finditer(text):
        if not (match["number"] or match["numbered"]) or match.start() in inside:
            continue
        amounts = _quantity(match)
        value, dimension, _, tolerance = amounts[0]
        is_open = not dimension or (match["before"] and match["number"][-1].isdecimal())
        if is_open and match.start() in cells:
            # The digits alone may still be quoted, but with no other unit.
            scale, unit = _heading(cells[match.start()])
            amounts = [*_in_units(value * scale, match["before"] or unit), FigureValue(value, "cell")]
        elif is_open:
            for scale, unit in notes:
                amounts += _in_units(value * scale, match["before"] or unit, tolerance * scale)
        found.append((match, Figure(*match.span(), amounts)))
    _join(text, found)
    return (figure for _, figure in found)


def _heading(match: re.Match[str]) -> tuple[float, str]:
    return _number(match["scale"] or "1")[0], (match["unit"] or match["before"] or "").lower()


def _quantity(match: re.Match[str]) -> list[FigureValue]:
    if match["label"]:
        return [FigureValue(_number(match["numbered"])[0], "count")]
    number, unit = match["number"], match["before"] or match["unit"]
    value, step = _number(number)
    value += 0.5 * bool(match["half"] or match["more"])
    before, after = (
        match.string[max(0, match.start() - 16) : match.start()],
        match.string[match.start() : match.end() + 5],
    )
    rough = pattern("about").search(before) or pattern("or_so").search(after)
    tolerance = step / 2 if rough else 0
    # A year is never rounded, and has no separator.
    if value >= _LARGE or (value >= 1000 and not number.isdecimal()):
        while rough and step < value and not value % (step * 10):
            step *= 10
        tolerance = min(step * 0.999, value / 4) if rough else min(step / 2, value / 20)
    amounts = _in_units(value, unit, tolerance)
    if not unit and pattern("article").fullmatch(number):
        amounts.append(FigureValue(float(number[:-1]), "count"))
    return amounts


def _join(text: str, found: Iterable[tuple[re.Match[str], Figure]]) -> None:
    """Add values that come from a neighbour: 3~5만 원 starts at 3만, and 1시간 30분 is 90 minutes."""
    for (_, left), (match, right) in pairwise(found):
        first, second, between = left.amounts[0], right.amounts[0], text[left.end : right.start]
        if pattern("range").fullmatch(between) and (digits := re.match(r"[\d,.]*\d", match["number"] or "")):
            scale = second.value / (_number(digits[0])[0] or 1)
            if scale > 1 and first.value * scale < second.value:
                left.amounts.append(
                    (first if first.dimension else second)._replace(value=first.value * scale, tolerance=0)
                )
        elif pattern("compound").fullmatch(between) and first.dimension == second.dimension != "":
            share = second.value * second.size / first.size
            total = [FigureValue(first.value + share, first.dimension, first.size)] if share < 1 else []
            left.amounts += total
            right.amounts += total
