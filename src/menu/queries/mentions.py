"""Finds the dishes that a message names, in full, in part or in the other language."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from ...text.korean import is_hangul
from ...text.normalizing import folded
from ...text.phrases import longest
from .catalog import Catalog, MenuEntry
from .scanning import Scan, Word
from .vocabulary import COURSES, vocabulary

LONGEST_NAME = 12
"""In words."""
_WITHIN_A_NAME = re.compile(r"[ ()\[\]^-]*")

_FREE = re.compile(r"[ -]free\b")
"""In "is the naan gluten free?", gluten is no part of the name."""


@dataclass(frozen=True)
class DishMention:
    """Words in a row that say what a dish is: "garlic naan", "spicy soup"."""

    first: int
    last: int
    """Positions among the scan's words."""
    terms: tuple[str, ...]
    entries: tuple[MenuEntry, ...] = ()
    """The dishes with all of these words in a name, shortest name first."""
    exact: bool = False
    is_guess: bool = False
    """The dishes were found by their descriptions."""


def mentions_in(catalog: Catalog, scan: Scan) -> list[DishMention]:
    return [mention for first, last in _runs(scan) for mention in _resolved(catalog, scan, first, last)]


def dishes_named(catalog: Catalog, text: str) -> list[MenuEntry]:
    """Returns every dish whose whole name is in the text."""
    matches = longest(match for match in catalog.names.find_all(folded(text)) if match.end - match.start > 1)
    return list(dict.fromkeys(chain.from_iterable(match.meanings for match in matches)))


def _runs(scan: Scan) -> Iterator[tuple[int, int]]:
    first = None
    for position, word in enumerate(scan.words):
        if word.kind not in ("name", "term"):
            continue
        first = position if first is None else first
        after = scan.words[position + 1] if position + 1 < len(scan.words) else None
        goes_on = after and after.kind in ("name", "term") and _WITHIN_A_NAME.fullmatch(scan.between(word, after))
        if not (after and goes_on) or position - first == LONGEST_NAME or _FREE.match(scan.text, after.end):
            yield first, position
            first = None


def _resolved(catalog: Catalog, scan: Scan, first: int, last: int) -> Iterator[DishMention]:
    run = scan.words[first : last + 1]
    terms = tuple(dict.fromkeys(term for word in run for term in word.meanings))
    names = [word for word in run if word.kind == "name"]
    # A size or a taste is often no part of the name: "a large hot latte".
    core = [term for term in terms if not vocabulary().is_taste(term) and not vocabulary().is_a(term, "size")]
    is_korean = is_hangul(scan.text[run[0].start])
    sized = next((count for count, word in enumerate(run[1:-1], 2) if _is_size(word)), 0) if is_korean else 0
    if sized and _end_of_a_name(run, is_korean) == sized:
        yield from _resolved(catalog, scan, first, first + sized - 1)
        yield from _resolved(catalog, scan, first + sized, last)
    elif len(run) == 1 and names:
        yield DishMention(first, last, terms, run[0].entries, exact=True)
    elif whole := _spelt_with(catalog, terms):
        yield DishMention(first, last, terms, *whole)
    elif len(run) > 1 and all(map(vocabulary().is_taste, run[-1].meanings)):
        yield from _resolved(catalog, scan, first, last - 1)  # "Is the korma spicy?"
        yield DishMention(last, last, run[-1].meanings)
    elif len(names) == 1 and (fitting := _fitting(names[0].entries, terms)):
        yield DishMention(first, last, terms, fitting, exact=True)
    elif whole := _spelt_with(catalog, core):
        yield DishMention(first, last, terms, *whole)
    elif (names or not _described_as(catalog, core)) and (end := _end_of_a_name(run, is_korean)):
        yield from _resolved(catalog, scan, first, first + end - 1)
        yield from _resolved(catalog, scan, first + end, last)
    else:
        yield DishMention(first, last, terms, _described_as(catalog, core), is_guess=True)


def _end_of_a_name(run: Sequence[Word], is_korean: bool) -> int | None:
    """Counts the words of the first of several foods, as in "burger fries coke". Korean puts a size after its dish."""
    for count, word in enumerate(run[:-1], 1):
        if word.kind == "name" or any(vocabulary().is_a(term, "dish") for term in word.meanings):
            while count < len(run) and is_korean and _is_size(run[count]):
                count += 1
            return None if all(map(_is_size, run[count:])) else count
    return None


def _is_size(word: Word) -> bool:
    return all(vocabulary().is_a(term, "size") for term in word.meanings)


def _fitting(entries: Sequence[MenuEntry], terms: Sequence[str]) -> tuple[MenuEntry, ...]:
    """Keeps the dishes that have all the foods named: "lamb rogan josh" fits, but "lobster whopper" doesn't."""
    foods = [term for term in terms if vocabulary().is_food(term)]
    return tuple(entry for entry in entries if all(entry.has(food) or food in _add_on_terms(entry) for food in foods))


def _add_on_terms(entry: MenuEntry) -> set[str]:
    return {term for add_on in entry.dish.add_ons for term in vocabulary().option_terms(add_on.name)}


def _spelt_with(catalog: Catalog, terms: Sequence[str]) -> tuple[tuple[MenuEntry, ...], bool] | None:
    """Returns the dishes with these words in a name, or of this kind, and whether the words are the whole name."""
    wanted = set(terms)
    if not wanted:
        return None
    named = set.intersection(*map(catalog.named_with, wanted))
    if same := [entry for entry in named if wanted in entry.spellings]:
        return _shortest_first(same), True
    # Rice punch is not a rice dish.
    kinds = {term for term in wanted if vocabulary().is_a(term, "dish")}
    of_kind = _with_all(catalog.by_kind, wanted) if kinds else set()
    staples = {entry for entry in of_kind if "staple" in entry.terms}
    found = (
        (staples if len(staples) == 1 else None)
        or named & of_kind
        or (named if len(wanted) > 1 else None)
        or of_kind
        or named
    )
    return (_shortest_first(found), False) if found else None


def _described_as(catalog: Catalog, terms: Sequence[str]) -> tuple[MenuEntry, ...]:
    """Finds dishes by their descriptions: a soda that is described as "Coke, Sprite" is the Coke."""
    kinds = [vocabulary().above(term).intersection(COURSES) for term in terms if vocabulary().is_a(term, "dish")]
    found = _with_all(catalog.by_content, set(terms)) if kinds else set()
    return _shortest_first(entry for entry in found if all(entry.course in courses for courses in kinds if courses))


def _with_all(index: Mapping[str, set[MenuEntry]], terms: set[str]) -> set[MenuEntry]:
    return set.intersection(*(index.get(term, set()) for term in terms))


def _shortest_first(entries: Iterable[MenuEntry]) -> tuple[MenuEntry, ...]:
    return tuple(sorted(entries, key=lambda entry: (min(map(len, entry.spellings)), entry.position)))
