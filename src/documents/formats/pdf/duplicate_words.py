"""Removes words that are drawn twice. Some programs do that for bold type or a shadow, or draw a page in strips."""

from .runs import runs_of
from .words import PdfWord


def remove_duplicates(words: list[PdfWord]) -> list[PdfWord]:
    """Keep the copy in the longer run, because the other may be only a part of a line."""
    lefts: dict[tuple[str, int, int], float] = {}
    copies = set()
    for run in sorted(runs_of(words), key=lambda run: run.left - run.right):
        for word in run.words:
            text, x, y = word.text.strip(), round(word.left), round(word.baseline)
            near = (lefts[key] for step in (-1, 0, 1) if (key := (text, x + step, y)) in lefts)
            if any(abs(left - word.left) < min(1, 0.15 * word.size) for left in near):
                copies.add(id(word))
            else:
                lefts[text, x, y] = word.left
    return [word for word in words if id(word) not in copies]
