"""Checks a sentence's figures, dates and links against the passages that it cites."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, permutations

from ...text.language import normalized
from .figures import Figure, FigureValue, figures, pattern

# The more operands, the likelier that a wrong figure is some pair's result by chance.
_MOST_OPERANDS = 12
_YEARS = range(1900, 2100)
_LONGEST_ITEM = 6
_LONGEST_LIST = 400


def unsupported(sentence: str, source: str, stated: str = "") -> list[str]:
    """Return the figures, dates and links of `sentence` that are not in `source` and can't be computed from it.

    `stated` is the answer's earlier, checked sentences, whose figures may be operands.
    """
    sentence, source = normalized(sentence), normalized(source)
    own = _with_counts(sentence)
    if not any(figure.firm for figure in own):
        return []
    given = _with_counts(source)
    evidence = _Evidence(given)
    missing = [figure for figure in own if figure.firm and not evidence.has(figure)]
    if not missing:
        return []
    earlier, here = ([one for one in some if _is_operand(one) and evidence.has(one)] for some in (figures(stated), own))
    computed = _Evidence([Figure(0, 0, [*_sums(earlier + here), *_products(here)])])
    lengths = _list_lengths(source)
    # Where the source counts a thing itself, its lists say nothing more about it.
    counted = {_noun(figure, source) for figure in given if figure.firm and figure.amounts} - {""}

    def is_derived(figure: Figure) -> bool:
        listed = _own_lengths(figure, sentence) | (set() if _noun(figure, sentence) in counted else lengths)
        counts = {amount.value for amount in figure.amounts if amount.dimension in ("", "count")}
        return not figure.keys and (computed.has(figure) or bool(counts & listed))

    return list(dict.fromkeys(figure.written for figure in missing if not is_derived(figure)))


def count_supported(sentence: str, source: str) -> int:
    """Count the sentence's figures that the source also has."""
    evidence = _Evidence(figures(source))
    return len({figure.start for figure in figures(sentence) if figure.firm and evidence.has(figure)})


class _Evidence:
    """A set of figures, indexed for quick look-up."""

    def __init__(self, given: Iterable[Figure]) -> None:
        self.keys = {key for figure in given for key in figure.keys}
        self.values: dict[str, list[float]] = defaultdict(list)
        for amount in {amount for figure in given for amount in figure.amounts}:
            self.values[amount.dimension].append(amount.value * amount.size)
            self.values["any"].append(amount.value)
        for values in self.values.values():
            values.sort()

    def has(self, figure: Figure) -> bool:
        for key in figure.keys:
            # A date with no year of its own may be in any year that the source names.
            if key in self.keys or ((key[0], "any", *key[2:]) in self.keys and self._near("any", int(key[1]), 0)):
                return True
        return any(
            self._near("" if dimension else "any", value, tolerance)
            or (dimension and self._near(dimension, value * size, tolerance * size))
            for value, dimension, size, tolerance in figure.amounts
        )

    def _near(self, dimension: str, value: float, tolerance: float) -> bool:
        tolerance += value * 1e-15  # Floating-point error.
        values = self.values[dimension]
        place = bisect_left(values, value - tolerance)
        return place < len(values) and values[place] <= value + tolerance


def _with_counts(text: str) -> list[Figure]:
    """Find the figures, and mark a number before an English plural as a count, which is not a price or a time."""
    found = figures(text)
    for figure in found:
        plural = pattern("plural").match(text, figure.end)
        if plural and not any(amount.dimension for unit in figures(f"2 {plural[1]}") for amount in unit.amounts):
            figure.amounts = [
                amount if amount.dimension or amount.value in _YEARS else amount._replace(dimension="count")
                for amount in figure.amounts
            ]
    return found


def _is_operand(figure: Figure) -> bool:
    """Tell whether the figure is a claimed number or the year of a date."""
    return bool(figure.amounts) and (figure.firm or (bool(figure.keys) and figure.amounts[-1].dimension == "months"))


def _pairs(operands: list[Figure]) -> Iterator[tuple[FigureValue, FigureValue]]:
    """Yield each pair of operands. A repeated figure is one operand."""
    amounts = dict.fromkeys(figure.amounts[0 if figure.firm else -1]._replace(tolerance=0) for figure in operands)
    return permutations(list(amounts)[-_MOST_OPERANDS:], 2)


def _sums(operands: list[Figure]) -> Iterator[FigureValue]:
    """Yield the sums and differences. Rounding removes floating-point error."""
    for one, other in _pairs(operands):
        if other.dimension in (one.dimension, ""):
            term = other.value * (other.size / one.size if other.dimension else 1)
            yield from (one._replace(value=round(abs(one.value + sign * term), 6)) for sign in (1, -1))


def _products(operands: list[Figure]) -> Iterator[FigureValue]:
    for one, other in _pairs(operands):
        if one.dimension or not other.dimension:
            product = one.value * other.value * (other.size if other.dimension == "ratio" else 1)
            yield one._replace(value=round(product, 6))


def _noun(figure: Figure, text: str) -> str:
    match = re.match(r"[ -]([a-z]{3,})", text[figure.end : figure.end + 30])
    return match[1] if match else ""


def _lengths(clause: str) -> list[int]:
    """Return the length of each list in a clause. Its first and last items include the words around them."""
    items = pattern("separator").split(clause)
    lengths = [2] if len(items) > 1 else []
    for item in items[1:-1]:
        if len(item.split()) <= _LONGEST_ITEM:
            lengths[-1] += 1
        else:
            lengths.append(2)
    return lengths


def _own_lengths(figure: Figure, sentence: str) -> set[int]:
    """The lengths of the list that a figure introduces and, in Korean, of the one that it sums up."""
    before = sentence[max(0, figure.start - _LONGEST_LIST) : figure.start]
    after = sentence[figure.end : figure.end + _LONGEST_LIST]
    lengths: set[int] = set()
    if start := pattern("list_start").match(after):
        clause = pattern("clause_end").split(re.sub(r"\s?\([^()]*\)", "", after[start.end() :]))[0]
        items = len(pattern("separator").split(clause))
        lengths |= {*_lengths(clause)[:1], items, after.count("; ") + 1} - {1}
    if not figure.written.isascii():
        clause = pattern("clause_end").split(re.sub(r"\([^()]*\)", "", before))[-1]
        if len(pattern("separator").split(clause)[-1].split()) <= 3:
            lengths.update(_lengths(clause)[-1:])
    return lengths


def _list_lengths(source: str) -> set[int]:
    """The lengths of the lists in a text, within a sentence or a line to an item."""
    lengths: set[int] = set()
    for clause in pattern("clause_end").split(re.sub(r"\s?\([^(),]*\)", "", source)):
        # Nearly every passage has an "and": only a pair of names, or a pair on its own, is a list of two.
        is_pair = pattern("named_pair").search(clause) or (clause.startswith(" ") and len(clause.split()) <= 5)
        lengths.update(length for length in _lengths(clause) if length > 2 or is_pair)
    for block in source.split("\n\n"):
        lines = block.strip().splitlines()
        starts = (match.lastgroup if (match := pattern("line_start").match(line)) else None for line in lines)
        lengths.update(len(list(run)) for start, run in groupby(starts) if start)
        lengths.update(len(lines) - place for place, line in enumerate(lines, 1) if line.endswith(":"))
    return lengths - {0, 1}
