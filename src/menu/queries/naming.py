"""Which dishes a message names, in full, in part or in the other language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from .catalog import Catalog, Entry
from .phrases import folded, longest, units_of
from .scanning import Scan, Word
from .vocabulary import vocabulary

_WITHIN_A_NAME = re.compile(r"[ ()\[\]^-]*")

_FREE = re.compile(r"[ -]free\b")
"""In "is the naan gluten free?", gluten is no part of the name."""


@dataclass(frozen=True)
class Mention:
    """Words in a row that say what a dish is: "garlic naan", "spicy soup"."""

    first: int
    last: int
    """Positions among the scan's words."""
    terms: tuple[str, ...]
    entries: tuple[Entry, ...] = ()
    """The dishes with all of these words in a name, plainest first."""
    exact: bool = False


def mentions_in(catalog: Catalog, scan: Scan) -> list[Mention]:
    return [mention for first, last in _runs(scan) for mention in _resolved(catalog, scan.words, first, last)]


def dishes_named(catalog: Catalog, text: str) -> list[Entry]:
    """Every dish whose whole name is in the text."""
    matches = longest(match for match in catalog.names.matches(units_of(folded(text))) if match.end - match.start > 1)
    return list(dict.fromkeys(chain.from_iterable(match.meanings for match in matches)))


def _runs(scan: Scan) -> Iterator[tuple[int, int]]:
    first = None
    for position, word in enumerate(scan.words):
        if word.kind not in ("name", "term"):
            continue
        first = position if first is None else first
        after = scan.words[position + 1] if position + 1 < len(scan.words) else None
        goes_on = after and after.kind in ("name", "term") and _WITHIN_A_NAME.fullmatch(scan.between(word, after))
        if not (after and goes_on) or _FREE.match(scan.text, after.end):
            yield first, position
            first = None


def _resolved(catalog: Catalog, words: Sequence[Word], first: int, last: int) -> Iterator[Mention]:
    run = words[first : last + 1]
    terms = tuple(dict.fromkeys(term for word in run for term in word.meanings))
    names = [(first + offset, word) for offset, word in enumerate(run) if word.kind == "name"]
    if len(run) == 1 and names:
        yield Mention(first, last, terms, run[0].entries, exact=True)
    elif whole := _spelt_with(catalog, terms):
        yield Mention(first, last, terms, *whole)
    elif len(run) > 1 and all(map(vocabulary().is_taste, run[-1].meanings)):
        yield from _resolved(catalog, words, first, last - 1)  # "Is the korma spicy?"
        yield Mention(last, last, run[-1].meanings)
    elif len(names) > 1:
        yield from (Mention(position, position, word.meanings, word.entries, exact=True) for position, word in names)
    elif names and (fitting := _fitting(names[0][1].entries, terms)):
        yield Mention(first, last, terms, fitting, exact=True)
    else:
        # A size or a taste is often no part of the name: "a large hot latte".
        core = [term for term in terms if not vocabulary().is_taste(term) and not vocabulary().is_a(term, "size")]
        yield Mention(first, last, terms, *(_spelt_with(catalog, core) or ((), False)))


def _fitting(entries: Sequence[Entry], terms: Sequence[str]) -> tuple[Entry, ...]:
    """A "lamb rogan josh" is the Rogan Josh, but a "lobster whopper" is not the Whopper."""
    foods = [term for term in terms if vocabulary().is_food(term)]
    return tuple(entry for entry in entries if all(map(entry.has, foods)))


def _spelt_with(catalog: Catalog, terms: Sequence[str]) -> tuple[tuple[Entry, ...], bool] | None:
    wanted = set(terms)
    if not wanted or not wanted <= catalog.named.keys():
        return None
    entries = set.intersection(*(catalog.named[term] for term in wanted))
    same = [entry for entry in entries if wanted in entry.spellings]
    of_that_kind = [entry for entry in entries if wanted <= entry.terms]
    found = sorted(same or of_that_kind or entries, key=lambda entry: (min(map(len, entry.spellings)), entry.position))
    return (tuple(found), bool(same)) if found else None
