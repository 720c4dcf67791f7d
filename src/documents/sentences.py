"""Splits Korean and English text into sentences. Passages end between sentences, and answers quote them."""

import re
from collections.abc import Iterator

from .. import words
from .text_styles import SUPERSCRIPT_DIGITS

CELL_SEPARATOR = " | "
LONGEST_WHOLE_ROW = 400

_BREAK = re.compile(
    rf"""[.!?]["'”’)\]]{{0,3}}[{SUPERSCRIPT_DIGITS}]{{0,3}}(?=\s)  # end punctuation, any footnote mark, then a space
    | (?<=[다요죠까])[.!?](?=[가-힣<\[①-⑳])  # Korean is often typed with no space after one
    | [。！？]
    | \s(?=[•∙▪■●◦]\s)  # a list written on one line
    """,
    re.VERBOSE,
)
# The punctuation ends a quotation, but the sentence around it continues.
_INNER_QUOTATION = re.compile(r"""["'”’] (?:[a-z]|이?라[고는]|[은는을를이가와과] )""")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Z]|(?:[a-z]\.)+[a-z]")
_LIST_NUMBER = re.compile(r"\W*(?:[\d.]+|\w|[IVXivx]+)")
_NEAR, _LONGEST_ASIDE = 24, 200


def sentences(text: str) -> list[str]:
    """Return the sentences exactly as written. A line break ends a sentence, and a table row is one sentence."""
    return [sentence for line in text.splitlines() for part in _parts(line) if (sentence := part.strip())]


def _parts(line: str) -> Iterator[str]:
    start = 0
    if CELL_SEPARATOR not in line or len(line) > LONGEST_WHOLE_ROW:
        for stop in _BREAK.finditer(line):
            before = line[max(start, stop.start() - _NEAR) : stop.start()]
            if _is_in_brackets(line, stop.end()) or _INNER_QUOTATION.match(line, stop.end() - 1):
                continue
            if stop[0] != "." or _is_full_stop(before, line[stop.end() : stop.end() + _NEAR].lstrip()):
                yield line[start : stop.end()]
                start = stop.end()
    yield line[start:]


def _is_in_brackets(line: str, at: int) -> bool:
    before, after = line[max(at - _LONGEST_ASIDE, 0) : at], line[at : at + _LONGEST_ASIDE]
    return before.count("(") > before.count(")") and after.count(")") > after.count("(")


def _is_full_stop(before: str, after: str) -> bool:
    """Whether a dot ends the sentence, and not an abbreviation, a list number or part of a date like 2024. 3. 1."""
    if _LIST_NUMBER.fullmatch(before) or re.search(r"\d\. \d\d?$", before):
        return False
    if before[-1:].isdigit():
        return not re.match(r"\d\d?\.", after)
    word = re.split(r"[^A-Za-z.]", before)[-1]
    if not word:
        return True
    abbreviations = words.load("documents")["abbreviations"]
    return not (after[:1].islower() or _INITIALS.fullmatch(word) or word in abbreviations)
