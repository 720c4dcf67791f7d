"""Removes repeated headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator

from .lines import PdfLine
from .pages import PageContent

EDGE_LINES = 3
"""How many lines at the top and at the foot of a page may be a header or a footer."""

Signature = tuple[str, int]


def without_headers_footers(pages: list[PageContent]) -> Iterator[list[PdfLine]]:
    """Yield each page's lines. A repeated header is kept the first time, since it may be the only title."""
    edges = [{id(line): _signatures(line) for line in _edges(page)} for page in pages]
    counts = Counter(signature for edge in edges for signature in set().union(*edge.values()))
    often = max(min(3, len(pages)), 2, len(pages) / 4)  # Odd and even pages may differ.
    seen: set[Signature] = set()
    for page, edge in zip(pages, edges, strict=True):
        kept = []
        for line in page.lines:
            repeated = {signature for signature in edge.get(id(line), ()) if counts[signature] >= often}
            is_numeral = id(line) in edge and re.fullmatch(r"\W*[ivx]+\W*", line.text)
            if not is_numeral and (not repeated or (not repeated & seen and any(map(str.isalpha, line.text)))):
                line.is_header_footer = bool(repeated)
                kept.append(line)
            seen |= repeated
        yield kept


def _edges(page: PageContent) -> Iterator[PdfLine]:
    for rotation in {line.rotation for line in page.lines}:
        yield from _edge_lines([line for line in page.lines if line.rotation == rotation])


def _edge_lines(lines: list[PdfLine]) -> list[PdfLine]:
    ordered = sorted(lines, key=lambda line: line.baseline)
    edge = ordered[:EDGE_LINES] + ordered[-EDGE_LINES:]
    # On a page of a few lines, as on a form or a slide, those that recur are content.
    return edge if len(ordered) > 2 * EDGE_LINES else ordered[:1] + ordered[-1:]


def _signatures(line: PdfLine) -> set[Signature]:
    """Return what would be the same on another page: the height, and the text apart from its page number."""
    text = " ".join(line.text.split())
    variants = {text}
    for number in re.finditer(r"(?<!\d)\d{1,5}(?!\d)", text[:200]):
        variants.add(f"{text[: number.start()]}\0{int(number[0]) - line.page}\0{text[number.end() :]}")
    return {(variant, round(line.baseline / 4)) for variant in variants}
