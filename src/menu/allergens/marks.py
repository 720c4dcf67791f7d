"""Marking a menu's dishes with what their words show, and sets with what their parts hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from ...words import table
from ..model import Basis, Dish, Level, Mark
from .contents import Findings, described, note, remember
from .foods import ALLERGENS, foods
from .phrases import Phrases, folded, listed, spellings, tidied

_PIECES = re.compile(r"[,+&/()\n.;:]|\b(?:and|with|or|of)\b")
_MOST_NAMESAKES = 8  # words that fit more dishes than this name a kind of food, not a dish


def with_inferred_marks(dishes: Iterable[Dish]) -> tuple[Dish, ...]:
    """The dishes with marks added for what their words show. No mark is ever taken away or weakened."""
    dishes = tuple(dishes)
    findings = [described(dish) for dish in dishes]
    parts = _parts(dishes)
    marked = []
    for index, dish in enumerate(dishes):
        shown = {food: evidence for food, evidence in findings[index].items() if food in ALLERGENS}
        for part in _reachable(index, parts):
            for food, level in _held(dishes[part], findings[part]):
                note(shown, food, (level, "part"))
        known = {(mark.allergen, level) for mark in dish.marks for level in _implied(mark.level)}
        added = tuple(_mark(food, *found) for food, found in sorted(shown.items()) if (food, found[0]) not in known)
        marked.append(dish.model_copy(update={"marks": dish.marks + added}))
        remember(marked[-1], dict(findings[index]))
    return tuple(marked)


def undeclared(dish: Dish) -> frozenset[str]:
    """The allergens that a dish's words plainly show, though the file tracks them and doesn't declare them."""
    declared = {mark.allergen for mark in dish.marks if mark.basis == "declared"}
    declared |= {ALLERGENS.get(allergen) or allergen for allergen in declared}
    shown = {m.allergen for m in dish.marks if m.level == "contains" and m.basis in ("name", "description")}
    families = {allergen: {allergen, ALLERGENS.get(allergen)} for allergen in shown}
    return frozenset(
        allergen for allergen, family in families.items() if family & dish.covers and not family & declared
    )


@cache
def _mark(allergen: str, level: Level, basis: Basis) -> Mark:
    return Mark(allergen=allergen, level=level, basis=basis)


def _implied(level: Level) -> tuple[Level, ...]:
    """The levels that a mark makes needless. A part that can be removed is one that the dish contains."""
    return (
        ("contains", "removable", "may_contain", "usually")
        if level in ("contains", "removable")
        else (level, "usually")
    )


def _held(dish: Dish, findings: Findings) -> list[tuple[str, Level]]:
    ingredients = [(food, level) for food, (level, _) in findings.items() if not foods()[food].prepared]
    return ingredients + [(mark.allergen, mark.level) for mark in dish.marks]


def _reachable(start: int, parts: Sequence[set[int]]) -> set[int]:
    """A set's parts, and theirs."""
    found, pending = set(), list(parts[start])
    while pending:
        if (part := pending.pop()) not in found:
            found.add(part)
            pending += parts[part]
    return found - {start}


def _plain(text: str) -> str:
    return re.sub(r"(?<=[가-힣]) (?=[가-힣])", "", folded(tidied(text)))


def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]{2,}|[가-힣]+", text))


@cache
def _set_words() -> Phrases[bool]:
    return Phrases({form: True for word in listed(table("allergens")["sets"]) for form in spellings(word)})


def _is_set(dish: Dish) -> bool:
    title = folded(tidied(f"{dish.name} {dish.category}"))
    return "+" in title or "+" in dish.description or any(found for _, _, found in _set_words().find(title))


def _parts(dishes: Sequence[Dish]) -> list[set[int]]:
    """For each dish, the others that it names."""
    by_name, by_word = defaultdict(set), defaultdict(set)
    for index, dish in enumerate(dishes):
        for name in map(_plain, (dish.name, *dish.aliases)):
            for short in (name, *re.sub(r"\(.*?\)", "", name).split("/")):
                by_name[short.strip()].add(index)
            for word in _words(name):
                by_word[word].add(index)
    names = Phrases({name + "s": found for name, found in by_name.items()} | by_name)

    def named_by(dish: Dish) -> set[int]:
        description = _plain(dish.description)
        if not _is_set(dish):
            # In an ordinary description, one short word is an ingredient even if some dish has it for a name.
            own = _plain(dish.name)
            spans = ((description[start:end], found) for start, end, found in names.find(description) if found)
            return {i for name, found in spans if _is_distinct(name) and name not in own for i in found}
        # The set's own name is the longest match in itself, so look in it without its set words.
        title = _plain(dish.name)
        for start, end, found in reversed(list(_set_words().find(title))):
            title = f"{title[:start]},{title[end:]}" if found else title
        text = f"{title.replace('+', ',').replace('&', ',')},{description}"
        parts = {index for _, _, found in names.find(text) for index in found or ()}
        for piece in _PIECES.split(description):
            # "Malai kebabs" is the Chicken Malai Kebab.
            fitting = sorted((by_word.get(word, set()) for word in _words(piece)), key=len)
            if fitting and piece.strip() not in names.meanings:
                namesakes = set.intersection(*fitting)
                parts |= namesakes if len(namesakes) <= (_MOST_NAMESAKES if len(fitting) > 1 else 1) else set()
        return parts

    return [named_by(dish) for dish in dishes]


def _is_distinct(name: str) -> bool:
    return " " in name if name.isascii() else len(name) >= 4
