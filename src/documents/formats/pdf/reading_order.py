"""Finds a page's reading order. Positions decide it, and the order of drawing decides only unclear cases."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from .columns import are_columns, are_price_lists, sides_of
from .rows import by_rows
from .runs import Band, Gap, WordRun, bands_of, distance, drawn_together, flat, gaps_in, group_by_baseline, runs_of
from .words import PdfWord, is_same_size

DEEPEST = 8
"""The limit for columns inside columns."""


def regions(words: list[PdfWord]) -> list[list[PdfWord]]:
    """Return the words of each column, and of each full-width part between columns. A table goes cell by cell."""
    ordered = _keep_paragraphs_together(list(_regions(runs_of(words), DEEPEST)))
    return [[word for run in region for word in run.words] for region in ordered if region]


def _keep_paragraphs_together(regions: list[list[WordRun]]) -> list[list[WordRun]]:
    """Keep prose together that was drawn line after line, even if it wraps around a picture and caption."""
    lines = [line for region in regions if region for line in _drawn_lines(region)]
    in_rows = {  # Level with a short cell, such as a price.
        line[0].drawn
        for pair in pairwise(lines)
        for line, beside in (pair, pair[::-1])
        if abs(line[0].baseline - beside[0].baseline) < 0.5 and beside[-1].right - beside[0].left < 8 * beside[0].size
    }
    chains: list[list[list[WordRun]]] = []
    for line in sorted(lines, key=lambda line: line[0].drawn):
        above = chains[-1][-1] if chains else None
        if not (above and _is_next_line(above, line) and in_rows.isdisjoint((above[0].drawn, line[0].drawn))):
            chains.append([])
        chains[-1].append(line)
    instead: dict[int, list[WordRun]] = {}
    for chain in chains:
        if 2 * sum(_is_prose(*pair) for pair in pairwise(chain)) >= len(chain):
            instead |= {run.drawn: [] for run in flat(chain)} | {chain[0][0].drawn: flat(chain)}
    return [flat(instead.get(run.drawn, [run]) for run in region) for region in regions]


def _drawn_lines(region: list[WordRun]) -> list[list[WordRun]]:
    """Join runs back into lines. The spaces of a justified line may be wide enough to split it into runs."""
    lines = [region[:1]]
    for last, run in pairwise(region):
        if run.drawn != last.drawn + 1 or abs(run.baseline - last.baseline) > 1 or run.left - last.right > 2 * run.size:
            lines.append([])
        lines[-1].append(run)
    return lines


def _is_next_line(above: list[WordRun], line: list[WordRun]) -> bool:
    last, run = above[-1], line[0]
    is_under = (
        run.left < last.right and above[0].left < line[-1].right and 0 < last.baseline - run.baseline < 1.85 * run.size
    )
    return is_under and run.drawn == last.drawn + 1 and is_same_size(last.size, run.size)


def _is_prose(above: list[WordRun], line: list[WordRun]) -> bool:
    size = above[0].size
    width = (above[-1].right - above[0].left) / size
    return (width > 6 and line[0].text[:1].islower()) or (width > 12 and abs(above[-1].right - line[-1].right) < size)


def _regions(runs: list[WordRun], depth: int) -> Iterator[list[WordRun]]:
    bands = bands_of(runs)
    gutters = _gutters(bands) if depth else [None] * len(bands)
    for gutter, numbered in groupby(zip(gutters, bands, strict=True), lambda pair: pair[0]):
        held = [band for _, band in numbered]
        if gutter:
            yield from _regions([run for run in flat(held) if run.left < gutter.right], depth - 1)
            yield from _regions([run for run in flat(held) if run.left >= gutter.right], depth - 1)
        else:
            yield by_rows(held)


def _gutters(bands: list[Band]) -> list[Gap | None]:
    """Return the gap between each band's columns, or `None`. The longest gap is tried first."""
    gutters: list[Gap | None] = [None] * len(bands)
    for whole in sorted(gaps_in(bands), key=lambda gap: (gap.start - gap.end, gap.left - gap.right)):
        for gap in (_trimmed(gap, bands) for gap in _between_tables(whole, bands)):
            if not any(gutters[gap.start : gap.end]) and are_columns(bands[gap.start : gap.end], gap.right):
                gutters[gap.start : gap.end] = [gap] * (gap.end - gap.start)
    return gutters


def _between_tables(gap: Gap, bands: list[Band]) -> Iterator[Gap]:
    """Leave full-width tables out of a gap. A table may have a gap just where two columns of prose have theirs."""
    held = bands[gap.start : gap.end]
    long = [run.left < gap.right for run in flat(held) if run.right - run.left > 12 * run.size]
    start = end = gap.start
    if min(sum(long), len(long) - sum(long)) >= 3 and not are_price_lists(*sides_of(held, gap.right)):
        rows = [_is_row(held[0], gap)]
        for above, band in pairwise(held):  # The last lines of two paragraphs are short too.
            rows.append(_is_row(band, gap) and (rows[-1] or distance(above, band) > 1.6))
        for are_rows, group in groupby(rows):
            count = len(list(group))
            if are_rows and count >= 3:
                if end > start:
                    yield replace(gap, start=start, end=end)
                start = end + count
            end += count
    if gap.end > start:
        yield replace(gap, start=start)


def _is_row(band: Band, gap: Gap) -> bool:
    is_across = len({run.left < gap.right for run in band}) == 2
    return is_across and len(group_by_baseline(band)) == 1 and all(run.right - run.left < 12 * run.size for run in band)


def _trimmed(gap: Gap, bands: list[Band]) -> Gap:
    """Shorten the gap to leave out a title or a footer that only happens not to cross it."""
    held = bands[gap.start : gap.end]
    on_left = [at for at, band in enumerate(held) if any(run.left < gap.right for run in band)]
    on_right = [at for at, band in enumerate(held) if any(run.left >= gap.right for run in band)]
    if not (on_left and on_right):
        return gap
    steps = [distance(*pair) for pair in pairwise(held)]
    far = max(3, 2 * median(steps or [0]))
    edges = [min(run.left for run in held[at] if run.left >= gap.right) for at in on_right]
    start = 0
    for at, step in enumerate(steps[: min(3, len(steps) - 1)]):
        if at in on_right and abs(edges[on_right.index(at)] - median(edges)) < 2:  # The right column has begun.
            break
        if step > far or at + 1 == on_left[0]:
            start = at + 1
    return replace(gap, start=gap.start + start, end=gap.start + start + _length(held[start:], gap.right, far))


def _length(bands: list[Band], at: float, far: float) -> int:
    """Count the bands before a footer, or before text that follows the columns and begins on the left."""
    on_right = [(number, run.drawn) for number, band in enumerate(bands) for run in band if run.left >= at]
    last, last_drawn = map(max, zip(*on_right, strict=True)) if on_right else (0, 0)
    is_apart = len(drawn_together(bands[: last + 1])) <= 2
    for number, (above, band) in enumerate(pairwise(bands[1:]), 2):
        step, is_heading = distance(above, band), band is bands[-1] and band[0].size > 1.1 * above[0].size
        is_drawn_later = step > 1.3 and band[0].drawn > last_drawn and (is_apart or is_heading)
        if (step > far and number >= len(bands) - 2) or (number > last and (step > far or is_drawn_later)):
            return number
    return len(bands)
