"""Tells text columns, which are read one after the other, from table columns, which are read across."""

import re
from bisect import bisect_left
from itertools import pairwise
from statistics import median

from ...tables import NUMBER_CELL
from ...wrapping import ends_sentence, starts_item, starts_item_in_prose
from .runs import Band, WordRun, cells_of, drawn_together, flat, group_by_baseline
from .words import is_same_size

_LAST_AMOUNT = re.compile(r"(?:^|[\s.·…$€£₩\\])(\d[\d,]*(?:\.\d+)?) ?\D{0,3}$")

Side = list[list[WordRun]]
"""The cells of each line on one side of a gap."""


def is_number(run: WordRun) -> bool:
    return bool(NUMBER_CELL.fullmatch(run.text))


def sides_of(bands: list[Band], at: float) -> tuple[Side, Side]:
    left, right = (
        [cells_of(line) for line in group_by_baseline(run for run in flat(bands) if (run.left < at) == is_left)]
        for is_left in (True, False)
    )
    return left, right


def are_columns(bands: list[Band], at: float) -> bool:
    """Whether all that is left of `at` is read before all that is right of it."""
    left, right = sides_of(bands, at)
    if min(len(left), len(right)) < 2:
        return False
    if are_price_lists(left, right):
        return True
    sides = [run.left < at for run in sorted(flat(bands), key=lambda run: run.drawn)]
    # One side was drawn and then the other, except for a few footnotes or captions.
    is_apart = sum(one != other for one, other in pairwise(sides)) <= max(2, (len(left) + len(right)) / 10)
    before, after = [line[-1] for line in left], [line[0] for line in right]
    if len(left) > 15 and [line[0].text for line in left] == [str(at + 1) for at in range(len(left))]:
        return is_apart  # The numbers of a transcript's lines.
    are_markers = all(len(line) == 1 and len(line[0].text) < 5 and starts_item(f"{line[0].text} ") for line in left)
    if are_markers or _mostly([is_number(run) for run in after]) or _is_drawn_by_cells(bands, at):
        return False
    paragraphs = _paragraphs(before), _paragraphs(after)
    level = _count_aligned_paragraphs(*paragraphs)
    in_rows = level >= max(2, 0.75 * min(map(len, paragraphs)))
    is_prose = len(paragraphs[0]) <= 0.7 * len(before) and len(paragraphs[1]) <= 0.7 * len(after)
    are_lists = all(_mostly([starts_item(f"{first.text} ") for first, *_ in side], 0.4) for side in (left, right))
    if is_apart:
        are_wide = all(median((run.right - run.left) / run.size for run in side) > 14 for side in (before, after))
        # Two blocks of short lines, such as addresses, are level too, but seldom end together.
        is_plain_pair = all(len(line) == 1 for line in left + right) and not any(
            run.words[0].is_form_value for run in after
        )
        is_uneven = is_plain_pair and level < 0.85 * max(map(len, paragraphs)) and not before[0].text.endswith(":")
        return is_prose or are_lists or are_wide or is_uneven or not in_rows
    return are_lists or (is_prose and not (in_rows and level > 2))


def _mostly(findings: list[bool], share: float = 0.6) -> bool:
    return sum(findings) > share * len(findings)


def _is_drawn_by_cells(bands: list[Band], at: float) -> bool:
    """Whether this was drawn as word processors draw a table: row by row, and each cell with all its lines."""
    rows = [flat(group) for group in drawn_together(bands)]
    sides = [[run.left < at for run in sorted(row, key=lambda run: run.drawn)] for row in rows]
    across = [(row, order) for row, order in zip(rows, sides, strict=True) if len(set(order)) == 2]
    wrapped = [order == sorted(order, reverse=True) for row, order in across if len(group_by_baseline(row)) > 1]
    is_mixed = len(wrapped) - sum(wrapped) > 0.2 * len(wrapped) or sum(wrapped) < 0.2 * len(across)
    return sum(wrapped) > 1 and not is_mixed and max(map(len, rows)) < 0.8 * sum(map(len, rows))


def are_price_lists(left: Side, right: Side) -> bool:
    """Whether both sides are names with similar amounts, as on a menu, with no header that says otherwise."""
    amounts, headings = [], []
    for side in (left, right):
        found = [_LAST_AMOUNT.search(line[-1].text[-30:]) for line in side]
        names = [line[0].text for line in side if not is_number(line[0])]
        values = [float(amount[1].replace(",", "")) for amount in found if amount]
        distinct_names = {re.sub(r"[\d\W]", "", name) for name in names}
        if len(values) < max(2, len(side) / 5) or len(distinct_names) < max(2, 0.4 * len(side)):
            return False
        amounts.append(median(values))
        top = side[: next(at for at, amount in enumerate(found) if amount)]
        headings.append({line[-1].text for line in top if len(line) > 1})
    has_header = all(headings) and not headings[0] & headings[1]
    starts_with_name = _mostly([not is_number(line[0]) for line in right], 0.5) and not _mostly(
        [is_number(line[0]) for line in right if len(line) > 1], 0.2
    )
    return starts_with_name and max(amounts) <= 8 * min(amounts) and not has_header


def _paragraphs(column: list[WordRun]) -> list[list[WordRun]]:
    widths = sorted(run.right - run.left for run in column)
    full = 0.7 * widths[len(widths) * 3 // 4]
    leading = min(above.baseline - run.baseline for above, run in pairwise(column))
    paragraphs = [column[:1]]
    for above, run in pairwise(column):
        text, width = run.text, above.right - above.left
        shortest = 14 if text[:1].isupper() else 9
        if text[:1].islower():
            shortest = 5
        wraps = (
            is_same_size(above.size, run.size)
            and above.baseline - run.baseline < min(2.3 * run.size, 1.25 * max(leading, 1.2 * run.size))
            and width > max(full, shortest * run.size)
            and not (ends_sentence(above.text) or starts_item_in_prose(text))
        )
        if not wraps:
            paragraphs.append([])
        paragraphs[-1].append(run)
    return paragraphs


def _count_aligned_paragraphs(left: list[list[WordRun]], right: list[list[WordRun]]) -> int:
    """Count paragraphs that have one beside them with the same top, middle or bottom, as cells in a row do."""
    counts = []
    for share in (0, 0.5, 1):
        heights = sorted(lines[0].baseline * (1 - share) + lines[-1].baseline * share for lines in left)
        counts.append(0)
        for lines in right:
            height, slack = lines[0].baseline * (1 - share) + lines[-1].baseline * share, 0.25 * lines[0].size
            counts[-1] += bisect_left(heights, height - slack) < bisect_left(heights, height + slack)
    return max(counts)
