"""Reads plain text, where only the layout shows paragraphs and headings."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from unicodedata import east_asian_width

from ...errors import DocumentError
from ...text.decoding import decoded
from ..blocks import MINOR_HEADING, Block
from ..wrapping import LineJoiner, ends_sentence, is_label, starts_item

NOT_TEXT = "it is not text in a known encoding, such as UTF-8, UTF-16 or CP949. Save it as UTF-8."
WRAP_COLUMNS = range(50, 133)
"""The widths at which editors, mail programs and printed pages wrap text."""
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def text_of(path: Path) -> str:
    try:
        text = decoded(path.read_bytes())
    except UnicodeDecodeError as error:
        raise DocumentError(NOT_TEXT) from error
    # A single-byte encoding makes characters of any bytes, but text has few control codes.
    if len(re.findall("[\0-\x08\x0e-\x1a]", text)) > max(len(text) / 100, 1):
        raise DocumentError(NOT_TEXT)
    return _COLOUR_CODE.sub("", text).replace("\0", "").replace("\N{NO-BREAK SPACE}", " ")


def read(path: Path) -> Iterator[Block]:
    lines = [line.strip() for line in text_of(path).splitlines()]
    joiner = LineJoiner(lines)
    runs = [list(run) for filled, run in groupby(lines, bool) if filled]
    for number, (run, following) in enumerate(pairwise([*runs, []])):
        first, *rest = map(joiner.join, _paragraphs(run))
        below = rest or following
        if below and is_label(first) and (number == 0 or not all(map(is_label, below[:2]))):
            yield Block(first, level=MINOR_HEADING)
        else:
            yield Block(first)
        yield from map(Block, rest)


def _paragraphs(lines: list[str]) -> Iterator[list[str]]:
    """Group lines into paragraphs. A line continues if it is nearly the widest and stops in mid-sentence."""
    widest = max(map(_columns, lines))
    paragraph = [lines[0]]
    for line, following in pairwise(lines):
        full = widest in WRAP_COLUMNS and _columns(line) >= 0.75 * widest
        if not full or ends_sentence(line) or starts_item(following):
            yield paragraph
            paragraph = []
        paragraph.append(following)
    yield paragraph


def _columns(line: str) -> int:
    return sum(2 if east_asian_width(character) == "W" else 1 for character in line[: WRAP_COLUMNS.stop])
