"""Keeps the lists, headings and tables around checked sentences, when the owner has set an answer's format."""

import re
from collections.abc import Iterator

from ... import words
from ...documents.sentences import sentences
from ...search.terms import terms
from .claims import unsupported

LONGEST_LABEL = 60
"""Characters in a heading, or in the name of a column."""

_OPENER = re.compile(r"(?:[-*+•>]|#{1,6}|(?P<number>\d{1,2})[.)]) +")
_LABEL = re.compile(r"\*\*[^*]+\*\*:?|.*:")
_RULE = re.compile(r"[|: -]*-[|: -]*")


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Yield each sentence or table row, with the white space before it."""
    end = 0
    for line in text.splitlines():
        for piece in [line.strip()] if is_row(line.strip()) else sentences(line):
            start = text.index(piece, end)
            yield text[end:start], piece
            end = start + len(piece)


def is_row(piece: str) -> bool:
    return piece.startswith("|")


def with_markers(claim: str, markers: str) -> str:
    """Put the markers before the full stop, or inside a row's last cell."""
    stop = claim[-1] if claim[-1] in ".!?。|" else ""
    ending = " |" if stop == "|" else stop
    return f"{claim.removesuffix(stop).rstrip()} {markers}{ending}"


class Layout:
    """Holds back bullets and headings until a sentence passes, so that a dropped sentence leaves none behind."""

    def __init__(self, vocabulary: str) -> None:
        """A label cites nothing, so it may use only the words of `vocabulary` or of its sentence, and common ones."""
        self._terms = set(terms(f"{vocabulary}\n{words.load('citations')['labels']['words']}"))
        self._labels: list[tuple[str, str, str]] = []
        """Each as its break, its opener and its text."""
        self._break = self._opener = ""
        self._numbers: dict[str, int] = {}
        self._in_table = self._labels_are_stale = False

    def take(self, gap: str, piece: str, *, is_cited: bool) -> str:
        """Return the piece without its bullet or number. A label is kept for later, and gives an empty string."""
        if "\n" not in gap:
            return piece
        is_first_row = is_row(piece) and not (self._in_table and gap.count("\n") == 1)
        self._in_table = is_row(piece)
        is_paragraph = gap.count("\n") > 1 or self._break.count("\n") > 1
        self._break = ("\n\n" if is_paragraph else "\n") + gap.rpartition("\n")[2][:8]
        self._opener = opener[0] if (opener := _OPENER.match(piece)) else ""
        piece = piece.removeprefix(self._opener)
        is_rule = is_row(piece) and _RULE.fullmatch(piece)
        if is_cited or not (is_first_row or is_rule or self._opener.startswith("#") or _LABEL.fullmatch(piece)):
            self._labels_are_stale = True
            return piece
        if self._labels_are_stale:
            self._labels, self._labels_are_stale = [], False
        self._labels.append((self._break, self._opener, piece))
        self._break = self._opener = ""
        return ""

    def before(self, claim: str, source: str) -> str:
        """Return the line breaks, labels and bullet that go before a claim which has passed against `source`."""

        def is_plain(label: str) -> bool:
            """Whether it only names a subject."""
            return (
                len(label.strip()) <= LONGEST_LABEL
                and not re.search(words.load("citations")["labels"]["statement"], label.strip(" *:"))
                and not unsupported(label, source)
                and self._terms.union(terms(claim)).issuperset(terms(label))
            )

        text = ""
        for break_, opener, label in self._labels:
            if not is_row(label):
                text += f"{break_}{self._renumbered(break_, opener)}{label}" if is_plain(label) else ""
            elif is_row(claim):
                text += break_ + "|".join(cell if is_plain(cell) else " " for cell in label.split("|"))
        # A label that is dropped still ends the paragraph before it.
        if self._labels and not text and self._labels[0][0].count("\n") > self._break.count("\n"):
            text = "\n"
        text += self._break + self._renumbered(self._break, self._opener)
        self._labels, self._break, self._opener = [], "", ""
        return text or " "

    def _renumbered(self, break_: str, opener: str) -> str:
        """Number the item in code, so that the list has no gaps and shows no unchecked figure."""
        number = match["number"] if (match := _OPENER.match(opener)) else None
        if not number:
            return opener
        indent = break_.lstrip("\n")
        self._numbers[indent] = 1 if int(number) == 1 else self._numbers.get(indent, 0) + 1
        return opener.replace(number, str(self._numbers[indent]))
