"""The blocks of text that every file format is read into, before they are split into passages."""

from dataclasses import dataclass
from itertools import groupby

MINOR_HEADING = 9
"""The level of a heading that is marked only by its appearance. It is below every declared level."""
LONGEST_HEADING = 120


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph, a list item or a table row."""

    text: str
    page: int | None = None
    level: int = 0
    """A heading's depth, from 1; 0 for other text."""
    scanned: bool = False
    """True if it was read from a picture by OCR, which may get a letter or a digit wrong."""


@dataclass(frozen=True)
class Unread:
    """A warning about a part of the file whose content could not be read."""

    cause: str

    @classmethod
    def pictures(cls, unit: str, numbers: list[int], fix: str = "Any words in pictures are not read.") -> "Unread":
        """Build a warning that lists the pages or slides that are pictures, as in `pages 2, 5-9`."""
        runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
        listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
        if len(numbers) > 1:
            return cls(f"{unit}s {listed} are scanned or pictures. {fix}")
        return cls(f"{unit} {listed} is scanned or a picture. {fix}")
