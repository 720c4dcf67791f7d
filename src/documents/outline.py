"""Structure that people type into a word processor, in place of using its styles."""

import re
from collections.abc import Iterable, Iterator

from .block_builder import Item, Note
from .blocks import MINOR_HEADING, Block

_TITLES = {
    MINOR_HEADING - 2: re.compile(r"\s*(?:[Ⅰ-Ⅻ]\.?|[IVX]+\.) [^:|]{2,40}"),
    MINOR_HEADING - 1: re.compile(r"\s*(?:\d\d?\.|[□■◇◆]) ?[^:|\d][^:|.]{1,30}"),
}
_SPREAD_LABEL = re.compile(r"(?:^|(?<=[^\w\s:,] ))[가-힣](?: +[가-힣]){1,7}(?= *(?:$|[:|]))")


def outlined(blocks: Iterable[Block]) -> Iterator[Block]:
    """Short numbered lines become headings unless they form a list, and labels spread as `장 소` are closed up."""
    filled = [block for block in blocks if block.text.strip()]
    markers = ["", *(_marker(block.text) for block in filled if not isinstance(block, Note)), ""]
    neighbours = zip(markers, markers[2:], strict=False)
    for block in filled:
        text = _SPREAD_LABEL.sub(lambda label: label[0].replace(" ", ""), block.text.strip())
        level = next((level for level, title in _TITLES.items() if title.fullmatch(text)), 0)
        in_list = isinstance(block, Note) or _marker(text) in next(neighbours) or isinstance(block, Item)
        yield Block(text, block.page, block.level or (0 if in_list else level))


def _marker(text: str) -> str:
    """What the items of one list begin with alike."""
    return re.sub(r"^\d+", "1", re.sub("^[Ⅰ-ⅫIVX]+", "I", text.strip()))[:2]
