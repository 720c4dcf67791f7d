"""Styled text to blocks: what word processors' files, slides and web pages have in common."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from .. import words
from .blocks import Block, Unread
from .text_styles import in_font, lowered, superscript

PAGE_NUMBER = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands for a page number in a header or a footer."""
GAP = "\N{INVISIBLE SEPARATOR}"
"""Stands between two boxes of text. It is a space if two numbers or words would otherwise run together."""
_JOINED = re.compile(rf"(?<=[^\W⁰¹²³⁴-⁹]){GAP}+(?=[^\W⁰¹²³⁴-⁹])")
_NO_SUPERSCRIPT = re.compile(r"\d{3}|.{16}")
ONLY_PICTURES = Unread("it holds only pictures, such as scanned pages. Save it as a PDF, whose scans are read.")


@dataclass(frozen=True)
class Look:
    removed: bool = False
    """Struck out, deleted or hidden."""
    height: int = 0
    """1 for a superscript, and -1 for a subscript."""
    bold: bool = False
    font: str = ""


PLAIN = Look()


class Note(Block):
    """A line of a footnote or an endnote."""


class Item(Block):
    """A line that begins with an automatic number."""


class Flow:
    """Takes text piece by piece, and adds to `blocks` at the end of each paragraph."""

    def __init__(self, page: int | None = None) -> None:
        self.page = page
        self.blocks: list[Block] = []
        self.label = ""
        """An automatic number, which waits for the next paragraph that has text."""
        self._pieces: list[tuple[str, Look]] = []
        self._attached: list[Block] = []
        self._has_removed = False

    def add(self, text: str, look: Look = PLAIN) -> None:
        if look.removed:
            self._has_removed |= bool(text.strip())
        elif text:
            self._pieces.append((in_font(text, look.font), look))

    def attach(self, blocks: Iterable[Block]) -> None:
        """What is anchored in a paragraph, such as a text box, comes after it."""
        self._attached += blocks

    def add_note(self, mark: str, blocks: list[Block], marked: bool = False) -> None:
        """`marked` says that the text has the mark already."""
        mark = mark.strip("()[]<> ")
        shown = superscript(mark)
        if re.match("[A-Za-z가-힣]", shown):
            shown = superscript(f"({mark})")
        if not marked:
            before, look = self._pieces[-1] if self._pieces else ("", PLAIN)
            touches = look.height > 0 or (before[-1:].isdigit() and not before[-1].isdecimal())
            self.add(" " * touches + shown, Look(bold=True))
        for number, block in enumerate(blocks):
            text = block.text if number else f"{shown} {block.text.removeprefix(shown).lstrip()}"
            self._attached.append(Note(text, self.page))

    @property
    def is_bold(self) -> bool:
        return all(look.bold for text, look in self._pieces if text.strip())

    @property
    def text(self) -> str:
        """The paragraph so far."""
        # People shrink a whole line by raising it, and then nothing in it stands above the rest.
        is_level = len({look.height for text, look in self._pieces if text.strip()}) < 2
        parts = [""]
        for height, pieces in groupby(self._pieces, lambda piece: 0 if is_level else piece[1].height):
            text = "".join(text for text, _ in pieces)
            if height > 0:
                # An amount or a phrase was only moved up to line up with its neighbours.
                text = f"{GAP}{text}{GAP}" if _NO_SUPERSCRIPT.search(text) else superscript(text)
            elif height and parts[-1][-1:].isdigit():  # People search for H2O, so only a number needs keeping apart.
                text = lowered(text)
            parts.append(text)
        return _JOINED.sub(" ", "".join(parts)).replace(GAP, "").strip()

    def end(self, level: int = 0) -> None:
        """A heading is one block, and other text is a block for each line."""
        if text := self.text:
            first, *rest = [text] if level else filter(str.strip, text.splitlines())
            self.blocks.append((Item if self.label else Block)(self.label + first, self.page, level))
            self.blocks += [Block(line, self.page) for line in rest]
            self.label = ""
        self.blocks += self._attached
        self._pieces, self._attached, self._has_removed = [], [], False

    def end_numbered(self, label: str, level: int = 0) -> None:
        """A number may be all that a cell shows, but it goes with its text when that is struck out."""
        if label and not self._has_removed and not self.text:
            self.add(label)
        else:
            self.label = label
        self.end(level)
        self.label = ""


def running_text(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each distinct line of the headers and footers once, without page numbers."""
    numbering = re.compile(words.load("numbering")["page_number"].replace("@", PAGE_NUMBER))
    lines: dict[str, int | None] = {}
    for block in blocks:
        parts = (" ".join(part.split()) for part in numbering.sub(" ", " ".join(block.text.split())).split("|"))
        lines.setdefault(" | ".join(filter(None, parts)).strip(" ·•"), block.page)
    return (Block(text, page) for text, page in lines.items() if text)


def embedded(count: int, place: str = "it") -> Iterator[Unread]:
    if count:
        objects = f"{count} embedded objects that aren't" if count > 1 else "an embedded object that isn't"
        yield Unread(f"{place} holds {objects} read. Paste the content in as text, or add it as a file of its own.")
