"""Splits blocks into passages. A passage never crosses a heading or a page, and ends at a sentence if it can."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from math import ceil

from .. import words
from ..text.language import language_of, normalized
from .blocks import LONGEST_HEADING, MINOR_HEADING, Block
from .lists import belongs_with_next, lead_ins
from .passage import Passage
from .sentences import sentences

USUAL_LENGTH = 700
LONGEST = 1000
"""A passage may be this long, to keep a paragraph whole or to include a short remainder."""
SHORT = 150
HEADING_SEPARATOR = " > "

# Control codes, soft hyphens, zero-width marks, surrogates, private-use glyphs and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ud800-\uf8ff\ufeff\ufffc-\uffff\U000f0000-\U0010ffff]"
)


def split_into_passages(blocks: Iterable[Block], source: str) -> list[Passage]:
    """Each block becomes a line of a passage. A section's first passage begins with its heading."""
    passages: list[Passage] = []
    for heading, section in _sections(_detect_headings(blocks)):
        for (page, scanned), on_page in groupby(section, lambda block: (block.page, block.scanned)):
            for text in _pack([piece for block in on_page for piece in _split_paragraph(block.text)]):
                language = language_of(text, default=passages[-1]["language"] if passages else language_of(source))
                passages.append(Passage(source=source, page=page, heading=heading, language=language, text=text))
                if scanned:
                    passages[-1]["scanned"] = True
    return passages


def clean_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Remove invisible characters, and drop blocks that have no letter or digit."""
    for block in blocks:
        text = " ".join(normalized(_INVISIBLE.sub("", block.text)).split())
        if any(map(str.isalnum, text)):
            yield replace(block, text=text, level=block.level if len(text) <= LONGEST_HEADING else 0)


def _detect_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Turn chapters, articles and FAQ questions into headings. Most files mark them only by wording."""
    patterns = [re.compile(pattern) for pattern in words.load("documents")["divisions"]]
    for block in blocks:
        for level, pattern in enumerate(patterns, MINOR_HEADING + 1):
            if block.level in (0, MINOR_HEADING) and (found := pattern.match(block.text)):
                yield replace(block, text=found[0], level=level)
                if rest := block.text[found.end() :].strip():
                    yield replace(block, text=rest, level=0)
                break
        else:
            yield block


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Yield each section's path of headings and its blocks. The blocks begin with the section's own headings."""
    path: list[Block] = []
    section: list[Block] = []
    for block in blocks:
        if block.level:
            if section and (not section[-1].level or section[-1].page != block.page):
                yield HEADING_SEPARATOR.join(heading.text for heading in path), section
                section = []
            path = [*(heading for heading in path if heading.level < block.level), block]
        section.append(block)
    if section:
        yield HEADING_SEPARATOR.join(heading.text for heading in path), section


def _split_paragraph(paragraph: str) -> Iterator[str]:
    """Split a paragraph that is too long into parts of about equal length."""
    if len(paragraph) <= LONGEST - SHORT:
        yield paragraph
        return
    share = len(paragraph) / ceil(len(paragraph) / USUAL_LENGTH)
    start = end = 0
    for sentence in sentences(paragraph):
        for part in _split_long_sentence(sentence):
            next_end = paragraph.index(part, end) + len(part)
            if end > start and (next_end - start > LONGEST - SHORT or (end + next_end) / 2 - start > share):
                yield paragraph[start:end].strip()
                start = end
            end = next_end
    yield paragraph[start:].strip()


def _split_long_sentence(sentence: str) -> list[str]:
    """Split a very long sentence at spaces, or anywhere if it has no spaces."""
    return re.findall(rf"\S.{{0,{USUAL_LENGTH - 1}}}(?= |$)|\S{{{USUAL_LENGTH}}}", sentence)


def _pack(pieces: list[str]) -> list[str]:
    """Join pieces into passages. A label stays with the next line, and a continued list repeats its lead-in."""
    groups: list[list[int]] = []
    length = 0
    for at, piece in enumerate(pieces):
        if groups and length + len(piece) < (LONGEST if length < SHORT else USUAL_LENGTH):
            groups[-1].append(at)
            length += len(piece) + 1
            continue
        moves = groups and len(groups[-1]) > 1 and belongs_with_next(pieces[at - 1])
        groups.append([groups[-1].pop(), at] if moves and len(pieces[at - 1]) + len(piece) < LONGEST else [at])
        length = len(_joined(pieces, groups[-1]))
    if len(groups) > 1 and length < SHORT and len(_joined(pieces, groups[-2])) + length < LONGEST:
        groups[-2:] = [groups[-2] + groups[-1]]
    leads = lead_ins(pieces)
    for group in groups:
        lead = leads[group[0]]
        if lead is not None and len(_joined(pieces, [lead, *group])) <= LONGEST:
            group.insert(0, lead)
    return [_joined(pieces, group) for group in groups]


def _joined(pieces: list[str], numbers: list[int]) -> str:
    return "\n".join(pieces[number] for number in numbers)
