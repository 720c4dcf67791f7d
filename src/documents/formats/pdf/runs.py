"""Groups nearby words into runs, and runs into lines and horizontal bands. Finds the gaps between columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf

from .lines import CELL_GAP
from .words import PdfWord

NARROWEST_GAP = 0.8
"""The narrowest gap between columns, in letter heights. A space between words is narrower."""
MOST_GAPS = 30
"""How many gaps side by side are followed down a page."""


@dataclass(slots=True)
class WordRun:
    """Words that are close together on one line."""

    words: list[PdfWord]
    drawn: int
    """Its index in the order of drawing."""
    left: float
    right: float
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return "".join((" " if word.after_space else "") + word.text.rstrip() for word in self.words).strip()


Band = list[WordRun]
"""Runs with no empty horizontal strip between them: one line, or more if the columns' lines are not level."""


@dataclass(frozen=True)
class Gap:
    """An empty vertical strip, through the bands from `start` up to `end`."""

    left: float
    right: float
    start: int
    end: int


def runs_of(words: Iterable[PdfWord]) -> list[WordRun]:
    runs: list[WordRun] = []
    for word in words:
        run = WordRun([word], len(runs), word.left, word.right, word.baseline, word.size)
        if not (runs and _try_merge(runs[-1], run, NARROWEST_GAP)):
            runs.append(run)
    return runs


def _try_merge(run: WordRun, following: WordRun, widest_gap: float) -> bool:
    size = max(run.size, following.size)
    if (
        abs(run.baseline - following.baseline) > 0.6 * size
        or not -size < following.left - run.right < widest_gap * size
    ):
        return False
    if following.size > run.size:
        run.size, run.baseline = following.size, following.baseline
    run.words += following.words
    run.right = max(run.right, following.right)
    return True


def group_by_baseline(runs: Iterable[WordRun]) -> list[list[WordRun]]:
    """Sort runs into lines by position alone: from the top down, and each line from left to right."""
    lines: list[list[WordRun]] = []
    for run in sorted(runs, key=lambda run: -run.baseline):
        if lines and lines[-1][0].baseline - run.baseline < 0.5 * max(run.size, lines[-1][0].size):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def cells_of(line: list[WordRun]) -> list[WordRun]:
    """Merge the runs of a line that are separated by less than `CELL_GAP`."""
    cells: list[WordRun] = []
    for run in line:
        if not (cells and _try_merge(cells[-1], run, CELL_GAP)):
            cells.append(WordRun([*run.words], run.drawn, run.left, run.right, run.baseline, run.size))
    return cells


def bands_of(runs: Iterable[WordRun]) -> list[Band]:
    bands: list[Band] = []
    bottom = inf
    for run in sorted(runs, key=lambda run: -run.baseline - 0.75 * run.size):
        if run.baseline + 0.75 * run.size < bottom:
            bands.append([])
        bands[-1].append(run)
        bottom = min(bottom, run.baseline - 0.15 * run.size)
    return bands


def distance(above: Band, below: Band) -> float:
    """Return the distance between the baselines, in letter heights."""
    return (min(run.baseline for run in above) - max(run.baseline for run in below)) / max(above[0].size, below[0].size)


def gaps_in(bands: list[Band]) -> Iterator[Gap]:
    """Yield each gap that has text on both sides, at its full length."""
    extents = [(min(run.left for run in band), max(run.right for run in band)) for band in bands]
    narrowest = [NARROWEST_GAP * min(run.size for run in band) for band in bands]
    clear = [_empty_spans(band, width)[:MOST_GAPS] for band, width in zip(bands, narrowest, strict=True)]

    def through(number: int, left: float, right: float) -> list[tuple[float, float]]:
        spans = clear[number] if 0 <= number < len(bands) else []
        return [(low, high) for low, high in spans if min(right, high) - max(left, low) >= narrowest[number]]

    strips: list[tuple[float, float, int]] = []
    for number, spans in enumerate([*clear, []]):
        going_on, used = [], set()
        for left, right, start in strips:
            parts = through(number, left, right)
            going_on += [(max(left, low), min(right, high), start) for low, high in parts]
            used.update(parts)
            passed = [] if parts else extents[start:number]
            if any(low <= left for low, _ in passed) and any(high >= right for _, high in passed):
                # Its top may have been part of a wider gap, which was followed another way.
                while above := through(start - 1, left, right):
                    left, right, start = max(left, above[0][0]), min(right, above[0][1]), start - 1
                yield Gap(left, right, start, number)
        strips = sorted(going_on + [(*span, number) for span in spans if span not in used])[:MOST_GAPS]


def _empty_spans(band: Band, narrowest: float) -> list[tuple[float, float]]:
    spans, edge = [], -inf
    for run in sorted(band, key=lambda run: run.left):
        if run.left - edge >= narrowest:
            spans.append((edge, run.left))
        edge = max(edge, run.right)
    return [*spans, (edge, inf)]


def drawn_together(bands: list[Band]) -> list[list[Band]]:
    """Group the bands of one table row. There, drawing goes back up and to the right for each next cell."""
    reach = list(range(len(bands)))
    drawn = sorted(((run, at) for at, band in enumerate(bands) for run in band), key=lambda pair: pair[0].drawn)
    for (run, at), (following, its_at) in pairwise(drawn):
        if following.left > run.right:
            reach[its_at] = max(reach[its_at], at)
    groups: list[list[Band]] = []
    for at, (band, reached) in enumerate(zip(bands, accumulate(reach, max, initial=-1), strict=False)):
        if reached < at:
            groups.append([])
        groups[-1].append(band)
    return groups


def flat(bands: Iterable[Band]) -> list[WordRun]:
    return [run for band in bands for run in band]
