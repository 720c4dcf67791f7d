"""Applies all the notes about one dish."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ...model import AddOn, Dish
from ...note_patterns import hints_at, pattern, whole_clauses
from ..phrases import may_say, name_key, says_only
from .add_ons import AddOnMatch, offers_in, without_offers
from .hours import Hours, hours_in
from .minimum import minimum_in


def with_parsed_notes(dish: Dish, currency: str, section_notes: Sequence[str] = ()) -> Dish:
    """Return the dish with its notes applied. Add-ons move to `extras`, so that they don't count as ingredients."""
    own = [dish.description, dish.extras]
    shared = section_notes if dish.category_aliases else [*section_notes, dish.category]
    changes = _add_ons(dish, currency, [*section_notes, dish.category]) | _diets(dish)
    titles = [dish.name, *(price.label for price in dish.prices)]
    if (minimum := minimum_in([*own, *shared], titles)) > 1:
        changes["minimum"] = minimum
    if (hours := _hours(dish, section_notes)).periods:
        changes |= {"hours": hours.periods, "hours_text": hours.text}
    return dish.model_copy(update=changes) if changes else dish


def is_only_a_note(text: str) -> bool:
    """Return whether a row is only a note about ordering, with no title or dish before it."""
    text = text.strip(" *()[]")
    if text.lower().startswith("add") or "+" in text:
        return bool(offers := offers_in(text, ())) and not without_offers(text, offers)
    if hours := hours_in(text).text:
        is_title = pattern("hours", "meal").search(text) or not _limits_hours(text)
        return hours.strip("()") == text and not is_title
    return any(len(found[0]) >= len(text) - 1 for found in whole_clauses("minimum", text))


def _add_ons(dish: Dish, currency: str, section_notes: Sequence[str]) -> dict[str, Any]:
    if not dish.extras and not hints_at("add_ons", "\n".join([dish.description, *section_notes])):
        return {}
    extras = dish.extras.splitlines()
    offers = [offer for line in extras for offer in offers_in(line, dish.prices, currency, listed=True)]
    description = []
    for line in dish.description.splitlines():
        found = offers_in(line, dish.prices, currency)
        offers += found
        rest = without_offers(line, found) if found else line
        description.append(rest)
        extras += [line[offer.start : offer.end] for offer in found] if rest else [line]
    section_offers = [offer for note in section_notes for offer in offers_in(note, dish.prices, currency)]
    # A price in the dish's own note overrides one in its section's note.
    add_ons = _by_name(section_offers) | _by_name(offers)
    if not add_ons:
        return {}
    return {
        "add_ons": tuple(filter(None, add_ons.values())),
        "description": "\n".join(filter(None, description)),
        "extras": "\n".join(dict.fromkeys(filter(None, extras))),
    }


def _by_name(offers: Iterable[AddOnMatch]) -> dict[str, AddOn | None]:
    """Return the add-ons by name. An add-on with two different prices maps to None."""
    named: dict[str, AddOn | None] = {}
    for add_on in (add_on for offer in offers for add_on in offer.add_ons):
        first = named.setdefault(name_key(add_on.name), add_on)
        if first and first.prices != add_on.prices:
            named[name_key(add_on.name)] = None
    return named


def _diets(dish: Dish) -> dict[str, Any]:
    """Find diets that are a whole sentence of the description. In "mayo (vegan)", only the mayo is vegan."""
    if not may_say(dish.description, "vegan", "vegetarian"):
        return {}
    sentences = [text for text in re.split(r"[.\n|※]", dish.description) if len(text) < 30 and "?" not in text]
    diets = {diet for diet in ("vegan", "vegetarian") if any(says_only(text, diet) for text in sentences)}
    return {"diets": dish.diets | ({*diets, "vegetarian"} - dish.unsuited_diets)} if diets else {}


def _hours(dish: Dish, section_notes: Sequence[str]) -> Hours:
    sections = [dish.category, *dish.category_aliases]
    labels = [price.label for price in dish.prices]
    if len(labels) > 1 and not {*sections, *dish.description.splitlines()}.isdisjoint(filter(None, labels)):
        return Hours()  # one row of it is for lunch and another for dinner
    in_brackets = re.findall(r"[(\[]([^()\[\]]*)", dish.name)
    only_label = labels if len(labels) == 1 else []
    for notes in ([dish.description, dish.extras, *in_brackets, *only_label], section_notes):
        if (hours := hours_in("\n".join(notes))).periods:
            return hours
    if all(hours_in(section).periods and _limits_hours(section) for section in sections):
        return hours_in("\n".join(sections))
    return Hours()


def _limits_hours(title: str) -> bool:
    """Return whether a title limits the hours. A title such as "Sunday Specials" may be only a name."""
    return bool(re.search(r"\d", title) or pattern("hours", "only").search(title))
