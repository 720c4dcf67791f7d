"""Detects headings that people type by hand in a word processor, instead of using its heading styles."""

import re
from collections.abc import Iterable, Iterator

from .block_builder import NoteBlock, NumberedBlock
from .blocks import MINOR_HEADING, Block

_TITLES = {
    MINOR_HEADING - 2: re.compile(r"\s*(?:[Ⅰ-Ⅻ]\.?|[IVX]+\.) [^:|]{2,40}"),
    MINOR_HEADING - 1: re.compile(r"\s*(?:\d\d?\.|[□■◇◆]) ?[^:|\d][^:|.]{1,30}"),
}
_SPREAD_LABEL = re.compile(r"(?:^|(?<=[^\w\s:,] ))[가-힣](?: +[가-힣]){1,7}(?= *(?:$|[:|]))")


def detect_typed_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Make short numbered lines headings, unless they form a list. Remove the spaces in labels like `장 소`."""
    filled = [block for block in blocks if block.text.strip()]
    markers = ["", *(_prefix(block.text) for block in filled if not isinstance(block, NoteBlock)), ""]
    neighbours = zip(markers, markers[2:], strict=False)
    for block in filled:
        text = _SPREAD_LABEL.sub(lambda label: label[0].replace(" ", ""), block.text.strip())
        level = next((level for level, title in _TITLES.items() if title.fullmatch(text)), 0)
        in_list = isinstance(block, NoteBlock) or _prefix(text) in next(neighbours) or isinstance(block, NumberedBlock)
        yield Block(text, block.page, block.level or (0 if in_list else level))


def _prefix(text: str) -> str:
    """Return the first two characters with any number made 1 or I, so that the items of one list compare equal."""
    return re.sub(r"^\d+", "1", re.sub("^[Ⅰ-ⅫIVX]+", "I", text.strip()))[:2]
