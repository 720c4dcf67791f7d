"""Finding dishes on the menu. Whatever is asked for, nothing that conflicts or is unavailable is recommended."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import get_args

from ..menu.allergens import ALLERGENS, conflicts, foods_in
from ..menu.allergens.foods import foods, is_major, members
from ..menu.guest import Diet, Guest
from ..menu.queries.catalog import MenuEntry
from ..menu.queries.filtering import DishFilter, Suggestions, ruled_out, suggest_dishes
from ..menu.queries.vocabulary import vocabulary
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies.allergen_text import caveats, contents, refusals, warning
from ..reasoning.waiter.replies.cards import priced
from ..reasoning.waiter.replies.draft import MOST_DISHES, Draft, asking, keys_of
from ..reasoning.waiter.replies.labels import choice
from ..reasoning.waiter.replies.templates import paragraph
from ..text.normalizing import folded
from .dispatch import tool

FEW, MANY = 3, 6
"""Dishes in reply to "what do you recommend?", and to "which do you have?"."""
MOST_REFUSED = 3
MOST_SECTIONS = 12


def add_choices(turn: TurnContext, entries: Iterable[MenuEntry]) -> tuple[c.Choice, ...]:
    return tuple(choice(turn, c.Add(item=c.Item(dish=e.key, quantity=e.dish.minimum))) for e in entries)


def not_served(turn: TurnContext) -> tuple[str, ...]:
    return keys_of(entry for entry in turn.catalog.with_hours if not turn.is_available(entry))


@tool.register
def find(command: c.Find, turn: TurnContext) -> Draft:
    turn = replace(turn, this_turn=turn.this_turn | _needs_in(command))
    say, dish_filter, before = turn.say, _dish_filter(command, turn), []
    if dish_filter.is_by_price and not turn.catalog.by_price:
        before.append(say("no_prices"))
        dish_filter = dish_filter.model_copy(update={"order": None, "at_most": None, "at_least": None})

    found = suggest_dishes(turn.catalog, dish_filter, turn.guest)
    if traces := _may_contain_reply(turn, dish_filter, found):
        return traces
    lead = _opening_template(dish_filter, found)
    if not found.entries and dish_filter.at_most is not None:
        before.append(say("over_budget"))
        dish_filter = dish_filter.model_copy(update={"at_most": None, "at_least": None, "order": "cheapest"})
        found, lead = suggest_dishes(turn.catalog, dish_filter, turn.guest), "nearest_price"

    refused = (
        [entry for entry in found.missed if not turn.can_offer(entry)] if len(found.missed) <= MOST_REFUSED else []
    )
    why = _why_not(turn, dish_filter, found, explained=bool(refused))
    if (refused or why) and lead in ("suggest", "suggest_list", "suggest_close"):
        lead = "suggest_other"
    elif lead == "suggest_other" and not (refused or why):
        lead = "suggest_close"  # "Instead" needs a reason before it.

    is_unmet = found.fit != "exact" and not found.missed and not all(map(vocabulary().is_taste, dish_filter.terms))
    # Whoever asks for food without gluten is told how far the menu's data goes, allergic or not.
    cautious = turn.guest | Guest(allergies=tuple(f for f in turn.guest.avoids if f in ALLERGENS and is_major(f)))
    choices = add_choices(turn, found.entries)
    if found.has_more:
        more = command.model_copy(update={"besides": (*command.besides, *keys_of(found.entries))[-c.MOST_SKIPPED :]})
        choices += (c.Choice(label=say("tap_more"), commands=(more,)),)
    opening = say(lead if found.entries else "nothing_fits")
    return Draft(
        status="not_found" if found.lacking or (is_unmet and command.many) else "answered",
        text=paragraph(
            *before,
            *refusals(turn, refused),
            why,
            opening,
            lines=priced(turn, found.entries),
            after=caveats(say, found.entries, cautious),
        ),
        question=say("ask_choice" if found.entries else "ask_more"),
        choices=choices,
        offered=keys_of(found.entries),
        named=keys_of(refused),
        open_to_wording=opening if lead == "suggest" and found.entries else "",
    )


@tool.register
def list_conflicts(command: c.ListConflicts, turn: TurnContext) -> Draft:
    say = turn.say
    if not (turn.guest - Guest(likes=turn.guest.likes)):
        return asking(say("recall_nothing"), say("ask_avoid"))
    entries = ruled_out(turn.catalog, DishFilter(), turn.guest)
    shown = entries[:MOST_DISHES]
    texts = {e: "; ".join(warning(say, found)["text"] for found in conflicts(e.dish, turn.guest)) for e in shown}
    lines = [f"{entry.name(turn.language)}: {text}" for entry, text in texts.items()]
    more = say("more_ruled_out", count=len(entries) - len(shown)) if len(entries) > len(shown) else ""
    text = paragraph(say("ruled_out" if entries else "none_ruled_out"), lines=lines, after=[more, say("others_unsure")])
    return Draft(text=text, question=say("ask_wish"), choices=(choice(turn, c.Find()),), named=keys_of(shown))


@tool.register
def list_sections(command: c.ListSections, turn: TurnContext) -> Draft:
    say = turn.say
    sections: dict[str, list[MenuEntry]] = {}
    for entry in turn.catalog.entries:
        sections.setdefault(entry.category(turn.language), []).append(entry)
    names = list(filter(None, sections))[:MOST_SECTIONS]
    if len(names) < 2:
        return find(c.Find(many=True), turn)
    is_all = len(names) == len(sections.keys() - {""})
    return Draft(
        text=say("overview", items=say.joined(names)) if is_all else say("overview_more", items=", ".join(names)),
        question=say("ask_wish"),
        choices=tuple(
            c.Choice(label=name, commands=(c.Find(among=keys_of(sections[name][:60]), many=True),)) for name in names
        ),
    )


def _needs_in(command: c.Find) -> Guest:
    """The search's diets and foods to leave out. The allergen rules apply these, as they know more than the menu."""
    diets = tuple(diet for diet in get_args(Diet) if diet in command.terms)
    return Guest(
        diets=diets, avoids=tuple(sorted(food for food in command.without if food in foods() and food != "spicy_food"))
    )


def _dish_filter(command: c.Find, turn: TurnContext) -> DishFilter:
    def terms(keywords: Iterable[str]) -> list[str]:
        plain = (word.removesuffix("_food") for word in keywords if word not in get_args(Diet))
        found = ([word] if vocabulary().knows(word) else vocabulary().terms_in(folded(word)) for word in plain)
        return list(dict.fromkeys(term for terms in found for term in terms))

    wanted, without = terms(command.terms), terms(command.without)
    at_least, at_most = (
        None if limit is None else Decimal(str(limit)) for limit in (command.at_least, command.at_most)
    )
    return DishFilter(
        # The allergen rules apply diets.
        terms=tuple(term for term in wanted if term != "mild" and not vocabulary().is_a(term, "diet", "size")),
        without=(*without, "spicy") if "mild" in wanted else tuple(without),
        hints=command.hints,
        at_least=at_least,
        at_most=at_most,
        order=command.sort,
        among=keys_of(turn.entries(command.among)),
        besides=(*keys_of(turn.entries(command.besides)), *not_served(turn)),
        picks=keys_of(turn.entries(command.picks)),
        count=MANY if command.many else FEW,
        for_child=command.for_child,
    )


def _may_contain_reply(turn: TurnContext, dish_filter: DishFilter, found: Suggestions) -> Draft | None:
    """Never say that the menu has no nuts while it marks dishes that may contain them."""
    lacking = [food for term in found.lacking for named in sorted(foods_in(term)) for food in members(named)]
    asked = Guest(allergies=tuple(food for food in lacking if food in ALLERGENS))
    entries = ruled_out(turn.catalog, dish_filter, asked) if asked else []
    marked = [entry for entry in entries if any(one.basis == "declared" for one in conflicts(entry.dish, asked))]
    if not marked:
        return None
    shown = marked[:MANY]
    told = [line for entry in shown for line in contents(turn.say, entry, asked.allergies)]
    return Draft(
        text=paragraph(*told, turn.say("allergens_partial")), question=turn.say("ask_more"), named=keys_of(shown)
    )


def _opening_template(dish_filter: DishFilter, found: Suggestions) -> str:
    if found.fit != "exact":
        return f"suggest_{found.fit}"
    if dish_filter.order:
        return f"suggest_{dish_filter.order}"
    if dish_filter.is_by_price:
        return "suggest_budget"
    return "suggest_list" if dish_filter.count == MANY else "suggest"


def _why_not(turn: TurnContext, dish_filter: DishFilter, found: Suggestions, *, explained: bool) -> str:
    """Why the guest isn't getting just what they asked for."""
    say = turn.say
    # Only words from the word files are repeated, never a guest's or a model's.
    if lacking := [vocabulary().label(term, say.language) for term in found.lacking if vocabulary().knows(term)]:
        return say("lacking", items=say.joined(lacking, "or"))
    if found.lacking:
        return say("unknown_dish")
    if not found.missed or not found.entries or explained:
        return ""
    if not any(map(dish_filter.affords, found.missed)):
        return say("over_budget")
    return say("no_more" if any(entry.key in dish_filter.besides for entry in found.missed) else "all_ruled_out")
