"""Builds blocks from styled text. The readers of Word, Hangul, PowerPoint and HTML files share it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .. import words
from .blocks import Block, Unread
from .text_styles import PLAIN, SUPERSCRIPT_DIGITS, TextStyle, decode_symbol_font, subscript_digits, superscript

PAGE_NUMBER = "\N{OBJECT REPLACEMENT CHARACTER}"
"""A placeholder for the page number in a header or a footer."""
GAP = "\N{INVISIBLE SEPARATOR}"
"""A placeholder between two boxes of text. It becomes a space if two numbers or words would otherwise join."""
_JOINED = re.compile(rf"(?<=[^\W{SUPERSCRIPT_DIGITS}]){GAP}+(?=[^\W{SUPERSCRIPT_DIGITS}])")
_TOO_LONG_FOR_SUPERSCRIPT = re.compile(r"\d{3}|.{16}")
ONLY_PICTURES = Unread("it holds only pictures, such as scanned pages. Save it as a PDF, whose scans are read.")


class NoteBlock(Block):
    """A line of a footnote or an endnote."""


class NumberedBlock(Block):
    """A line that begins with an automatic number."""


class BlockBuilder:
    """Collects text piece by piece, and adds to `blocks` at the end of each paragraph."""

    def __init__(self, page: int | None = None) -> None:
        self.page = page
        self.blocks: list[Block] = []
        self.label = ""
        """An automatic number, which is put before the next paragraph that has text."""
        self._pieces: list[tuple[str, TextStyle]] = []
        self._attached: list[Block] = []
        self._has_removed = False

    def add(self, text: str, text_style: TextStyle = PLAIN) -> None:
        if text_style.removed:
            self._has_removed |= bool(text.strip())
        elif text:
            self._pieces.append((decode_symbol_font(text, text_style.font), text_style))

    def attach(self, blocks: Iterable[Block]) -> None:
        """Add blocks that are anchored in this paragraph, such as a text box. They come after it."""
        self._attached += blocks

    def add_note(self, mark: str, blocks: list[Block], marked: bool = False) -> None:
        """Add a footnote or an endnote. `marked` is true if the paragraph's text already has the mark."""
        mark = mark.strip("()[]<> ")
        shown = superscript(mark)
        if re.match("[A-Za-z가-힣]", shown):
            shown = superscript(f"({mark})")
        if not marked:
            before, text_style = self._pieces[-1] if self._pieces else ("", PLAIN)
            touches = text_style.height > 0 or (before[-1:].isdigit() and not before[-1].isdecimal())
            self.add(f" {shown}" if touches else shown, TextStyle(bold=True))
        for number, block in enumerate(blocks):
            text = block.text if number else f"{shown} {block.text.removeprefix(shown).lstrip()}"
            self._attached.append(NoteBlock(text, self.page))

    @property
    def is_bold(self) -> bool:
        return all(text_style.bold for text, text_style in self._pieces if text.strip())

    @property
    def text(self) -> str:
        """The paragraph so far."""
        # People make a whole line a superscript only to shrink it, so that is plain text.
        is_level = len({text_style.height for text, text_style in self._pieces if text.strip()}) < 2
        parts = [""]
        for height, pieces in groupby(self._pieces, lambda piece: 0 if is_level else piece[1].height):
            text = "".join(text for text, _ in pieces)
            if height > 0:
                # An amount or a phrase was only moved up to line up with its neighbours.
                text = f"{GAP}{text}{GAP}" if _TOO_LONG_FOR_SUPERSCRIPT.search(text) else superscript(text)
            elif height and parts[-1][-1:].isdigit():  # People search for H2O, so lower it only after a number.
                text = subscript_digits(text)
            parts.append(text)
        return _JOINED.sub(" ", "".join(parts)).replace(GAP, "").strip()

    def end(self, level: int = 0) -> None:
        """End the paragraph. A heading becomes one block, and other text becomes a block for each line."""
        if text := self.text:
            first, *rest = [text] if level else filter(str.strip, text.splitlines())
            self.blocks.append((NumberedBlock if self.label else Block)(self.label + first, self.page, level))
            self.blocks += [Block(line, self.page) for line in rest]
            self.label = ""
        self.blocks += self._attached
        self._pieces, self._attached, self._has_removed = [], [], False

    def end_numbered(self, label: str, level: int = 0) -> None:
        """End a numbered paragraph. An empty one keeps its number, unless its text was removed."""
        if label and not self._has_removed and not self.text:
            self.add(label)
        else:
            self.label = label
        self.end(level)
        self.label = ""


def header_footer_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield each distinct line of the headers and footers once, without page numbers."""
    numbering = re.compile(words.load("numbering")["page_number"].replace("@", PAGE_NUMBER))
    lines: dict[str, int | None] = {}
    for block in blocks:
        parts = (" ".join(part.split()) for part in numbering.sub(" ", " ".join(block.text.split())).split("|"))
        lines.setdefault(" | ".join(filter(None, parts)).strip(" ·•"), block.page)
    return (Block(text, page) for text, page in lines.items() if text)


def embedded_object_warnings(count: int, place: str = "it") -> Iterator[Unread]:
    if count:
        objects = f"{count} embedded objects that aren't" if count > 1 else "an embedded object that isn't"
        yield Unread(f"{place} holds {objects} read. Paste the content in as text, or add it as a file of its own.")
