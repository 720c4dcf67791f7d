"""The waiter's sentences about allergens. They always come from templates and the allergen rules."""

from collections.abc import Iterator, Sequence
from typing import Any

from ....menu.allergens import ALLERGENS, Conflict, conflicts, unknowns
from ....menu.guest import Guest
from ....menu.queries.catalog import MenuEntry
from ..context import TurnContext
from .templates import Templates

_LEVELS = ("contains", "removable", "may_contain", "usually", "unsuited", "unreadable")


def warning(say: Templates, conflict: Conflict) -> dict[str, Any]:
    text = reasons(say, [conflict])
    return {
        "allergen": conflict.item if conflict.item in ALLERGENS else conflict.found,
        "for": conflict.item,
        "basis": conflict.basis,
        "level": conflict.level,
        "text": text[0].upper() + text[1:],
    }


def refusals(turn: TurnContext, entries: Sequence[MenuEntry]) -> Iterator[str]:
    """For each dish that can't be offered, the reason."""
    for entry in entries:
        if found := conflicts(entry.dish, turn.guest):
            yield turn.say("refuse", dish=entry.name(turn.language), reasons=reasons(turn.say, found))
        elif not turn.is_available(entry):
            yield unavailable(turn, entry)


def unavailable(turn: TurnContext, entry: MenuEntry) -> str:
    template = "sold_out" if entry.dish.sold_out else "not_served_now"
    return turn.say(template, dish=entry.name(turn.language), hours=entry.dish.hours_text)


def reasons(say: Templates, found: Sequence[Conflict]) -> str:
    return _reasons(say, [_reason(conflict) for conflict in found])


def caveats(say: Templates, entries: Sequence[MenuEntry], guest: Guest, *, in_full: bool = True) -> Iterator[str]:
    """What the menu does and does not say about the offered dishes. Unless `in_full`, only where it has no data."""
    if not entries:
        return
    dishes = entries[0].name(say.language) if len(entries) == 1 else say("these")
    marked = [diet for diet in guest.diets if all(diet in entry.terms for entry in entries)]
    if in_full and marked:
        yield say("marked_diet", items=say.foods(marked), dishes=dishes)
    unknown = list(dict.fromkeys(item for entry in entries for item in unknowns(entry.dish, guest)))
    if in_full and (covered := [item for item in guest.allergies if item not in unknown]):
        yield say("not_declared", items=say.foods(covered, "or"), dishes=dishes)
        if not unknown:
            yield say("tell_staff")
    if unknown:
        yield say("no_data", items=say.foods(unknown, "or"), dishes=dishes)
    if in_full and not unknown and (unmarked := [diet for diet in guest.diets if diet not in marked]):
        yield say("unmarked_diet", items=say.foods(unmarked))


def contents(say: Templates, entry: MenuEntry, foods: Sequence[str]) -> Iterator[str]:
    """Whether a dish has these foods in it."""
    asked, name = Guest(allergies=tuple(foods)), entry.name(say.language)
    found, unknown = conflicts(entry.dish, asked), unknowns(entry.dish, asked)
    # Asked about cheese, say cheese where the menu shows it, and milk only where it shows no more than that.
    plain = {c.item: c for c in conflicts(entry.dish, Guest(avoids=tuple(foods))) if c.level == "contains"}
    found = [plain.get(conflict.item, conflict) for conflict in found]
    unknown = [food for food in unknown if all(food != conflict.item for conflict in found)]
    if found:
        yield say("holds", dish=name, reasons=reasons(say, found))
    if absent := [food for food in foods if food not in unknown and all(food != c.item for c in found)]:
        yield say("not_declared", items=say.foods(absent, "or"), dishes=name)
    if unknown:
        yield say("not_mentioned", items=say.foods(unknown, "or"), dishes=name)


def allergens(say: Templates, entry: MenuEntry) -> Iterator[str]:
    """All that a dish is marked with."""
    dish, name = entry.dish, entry.name(say.language)
    held: list[tuple[str, str]] = [(mark.level, mark.allergen) for mark in dish.marks]
    if dish.unknown_allergens:
        yield say("holds", dish=name, reasons=_reasons(say, [*held, ("unreadable", "")]))
        return
    if held:
        yield say("holds", dish=name, reasons=_reasons(say, held))
    elif dish.covers:
        yield say("no_allergens", dish=name)
    yield say("allergens_partial") if dish.covers or dish.marks else say("allergens_unknown", dish=name)


def _reason(conflict: Conflict) -> tuple[str, str]:
    if conflict.is_unreadable:
        return "unreadable", conflict.found
    is_marked_unsuited = conflict.reason == "diet" and conflict.found == conflict.item
    return "unsuited" if is_marked_unsuited else conflict.level, conflict.found


def _reasons(say: Templates, found: Sequence[tuple[str, str]]) -> str:
    by_level = {level: [food for its_level, food in found if its_level == level] for level in _LEVELS}
    text, *others = (say(level, items=say.foods(foods)) for level, foods in by_level.items() if foods)
    for other in others:
        text = say("reasons", first=text, last=other)
    return text
