"""Finds the reading order of text that is not in columns: plain lines, and tables cell by cell."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from .columns import is_number
from .lines import LEADER_DOTS
from .runs import Band, WordRun, cells_of, distance, drawn_together, flat, group_by_baseline
from .words import is_same_size


def by_rows(bands: list[Band]) -> list[WordRun]:
    """Order the runs row by row. Most programs draw each cell whole, which shows best where a row ends."""
    groups = drawn_together(bands)
    padded = [[], *groups, []]
    kept = [
        len(group_by_baseline(flat(group))) > 1
        and _is_orderly(flat(group))
        and not _is_whole_table(group, above, below)
        for above, group, below in zip(padded, groups, padded[2:], strict=False)
    ]
    ordered: list[WordRun] = []
    for is_kept, pairs in groupby(zip(kept, groups, strict=True), lambda pair: pair[0]):
        alike_groups = [group for _, group in pairs]
        if is_kept:
            ordered += flat(_as_drawn(flat(group)) for group in alike_groups)
        else:
            ordered += flat(map(_cell_by_cell, _rows([band for group in alike_groups for band in group])))
    return ordered


def _is_orderly(runs: list[WordRun]) -> bool:
    """Whether the order of drawing seldom goes backwards or skips something that is drawn later."""
    drawn = sorted(runs, key=lambda run: run.drawn)
    leaps = sum(
        following.drawn > run.drawn + 1
        or (following.left < run.right - run.size and not 0.5 < (run.baseline - following.baseline) / run.size < 3)
        for run, following in pairwise(drawn)
    )
    return leaps < max(1, len(runs) / 8)


def _is_whole_table(group: list[Band], above: list[Band], below: list[Band]) -> bool:
    """Whether the group is a whole table and not one row of wrapped cells. Both are drawn column by column."""
    if any(word.is_form_value for run in flat(group) for word in run.words):
        return True
    rows = [_first_cells(row) for row in _rows(group)]
    filled = [row for row in rows if len(row) > 1]
    with_numbers = sum(any(map(is_number, row)) for row in filled)
    if with_numbers >= max(2, len(filled) / 2):
        return True
    if len(filled) < max(2, 0.6 * len(rows)):
        return False
    if len(filled) < len(rows) and max(map(len, rows)) == 2 and not any(row[0].text.endswith(":") for row in rows):
        return False  # Two blocks of short lines, such as addresses.
    cells = flat(filled[1:])
    is_prose = (
        sum(cell.text[:1].islower() or cell.right - cell.left > 14 * cell.size for cell in cells) > len(cells) / 2
    )
    is_among_rows = any(len(part) > 1 for part in (above, below)) or (bool(below) and len(_first_cells(below[0])) > 1)
    return not is_prose and (len(filled) > 6 or (not is_among_rows and (len(filled) > 2 or with_numbers == 1)))


def _first_cells(runs: list[WordRun]) -> list[WordRun]:
    return cells_of(max(group_by_baseline(runs), key=len))


def _as_drawn(row: list[WordRun]) -> list[WordRun]:
    """Keep the order of drawing, but keep a price beside its name if the next line doesn't continue the name."""
    lines = group_by_baseline(row)
    top = cells_of(lines[0])
    if (
        len(top) > 1
        and all(map(is_number, top[1:]))
        and len(row) == len(lines[0]) + len(lines) - 1
        and not _wraps(top, lines[1])
    ):
        return flat(lines)
    return sorted(row, key=lambda run: run.drawn)


def _rows(bands: list[Band]) -> list[list[WordRun]]:
    """Group bands into rows. A line belongs to the row above if it only continues some of its cells."""
    steps = [distance(*pair) for pair in pairwise(bands)]
    cells = list(map(_first_cells, bands))
    row_steps = sorted(step for step, line in zip(steps, cells[1:], strict=True) if len(line) > 1)
    row_step = row_steps[len(row_steps) * 2 // 3] if row_steps else 0
    rows, top = [[*bands[0]]], cells[0]
    for band, line, step in zip(bands[1:], cells[1:], steps, strict=True):
        is_close, is_new = step < 0.85 * row_step, line[0].text[:1].isupper()
        may_go_on = (
            (is_close or not is_new) if len(line) < len(top) else (is_close and not is_new and " " in top[0].text)
        )
        if len(top) > 1 and step < 2 and may_go_on and _wraps(top, line):
            rows[-1] += band
        else:
            rows.append([*band])
            top = line
    return rows


def _wraps(line: list[WordRun], below: list[WordRun]) -> bool:
    """Whether each cell below is under a cell that had no room for its first word."""
    limits = [cell.left for cell in line[1:]] + [float("inf")]
    above = iter(zip(line, limits, strict=True))
    for rest in below:
        cell, limit = next(((cell, limit) for cell, limit in above if cell.right > rest.left), (None, 0))
        if (
            not cell
            or cell.left > rest.right
            or rest.right > limit
            or not is_same_size(cell.size, rest.size)
            or is_number(cell)
            or LEADER_DOTS.search(cell.text)
        ):
            return False
        first, room = rest.words[0], (limit if cell is not line[-1] else cell.right) - cell.right
        if first.bold != cell.words[-1].bold or room > first.right - first.left + 4 * cell.size:
            return False
    return True


def _cell_by_cell(row: list[WordRun]) -> list[WordRun]:
    cells = [group_by_baseline(cell) for cell in _cells(row)]
    # A number doesn't wrap: these are rows that share a merged cell.
    if any(len(lines) > 1 and all(is_number(line[0]) for line in lines) for lines in cells):
        return flat(group_by_baseline(row))
    return flat(flat(lines) for lines in cells)


def _cells(row: list[WordRun]) -> Iterator[list[WordRun]]:
    cell: list[WordRun] = []
    edge = float("-inf")
    for run in sorted(row, key=lambda run: run.left):
        if cell and run.left - edge > 0.5 * run.size:
            yield cell
            cell = []
        cell.append(run)
        edge = max(edge, run.right)
    yield cell
