"""A passage's place in its document: its headings, its numbered part, and whether it is only filler."""

import re
from collections.abc import Set

from .. import words
from ..documents.chunking import HEADING_SEPARATOR
from ..documents.passage import Passage

# Added to the score of a passage in the part, and more where the part begins.
IN_PART, _AT_START = 0.3, 0.1
# After a number, these show a sentence that refers to the part, and not its title.
_SENTENCE_GOES_ON = re.compile("[가-힣]| [a-z]")


def body_lines(passage: Passage) -> list[str]:
    """Return the passage's lines without its headings."""
    headings = passage["heading"].split(HEADING_SEPARATOR)
    return [line for line in passage["text"].splitlines() if line not in headings]


def numbered_parts(text: str) -> frozenset[str]:
    """The parts that a question names, such as "article 60" for 제60조."""
    return frozenset(_part(found) for found in re.finditer(words.load("documents")["numbered_part"], text))


def without_number(heading: str) -> str:
    """Remove a heading's number: 제54조(휴게) gives 휴게, and "2. Approval" gives Approval."""
    found = re.match(words.load("documents")["numbered_part"], heading)
    rest = heading[found.end() :] if found else re.sub(r"^(?:Q\d*|[\d.]+|[Ⅰ-ⅫIVX]+)[.:)] ?", "", heading)
    rest = rest.strip(" .:◇◆□■")
    return rest[1:-1] if rest.startswith("(") and rest.endswith(")") else rest


def part_bonus(passage: Passage, parts: Set[str]) -> float:
    """Return the bonus for being in a named part. Only titles count, since other articles mention its number too."""
    if not parts:
        return 0
    if any(_titled(line) & parts for line in passage["text"].splitlines()):
        return IN_PART + _AT_START
    return IN_PART if passage_parts(passage) & parts else 0


def passage_parts(passage: Passage) -> set[str]:
    """The numbered parts that it lies under, or that begin in it."""
    lines = [*passage["heading"].split(HEADING_SEPARATOR), *passage["text"].splitlines()]
    return {part for line in lines for part in _titled(line)}


def is_filler(passage: Passage, question: str) -> bool:
    """Detect a bare title, a table of contents or a bibliography. These match many words and answer nothing."""
    patterns, headings = words.load("documents"), passage["heading"].split(HEADING_SEPARATOR)
    if any(title in question.casefold() for title in patterns["filler_titles"]):
        return False
    if headings[-1].casefold().strip("0123456789.:[]<> ") in patterns["filler_titles"]:
        return True
    lines = body_lines(passage)
    listed = sum(len(line) for line in lines if re.search(patterns["filler_line"], line))
    return listed >= 0.75 * sum(map(len, lines))


def _titled(line: str) -> set[str]:
    """The parts that the line opens with, or gives in brackets at its end."""
    return {
        _part(found)
        for found in re.finditer(words.load("documents")["numbered_part"], line)
        if (not found.start() and not _SENTENCE_GOES_ON.match(line, found.end()))
        or (line[: found.start()].endswith("(") and line[found.end() :] == ")")
    }


def _part(found: re.Match[str]) -> str:
    kind = (found["word"] or found["korean"]).casefold()
    number = found["number"] or "-".join(filter(None, [found["main"], found["branch"]]))
    return f"{words.load('documents')['part_names'].get(kind, kind)} {number}"
