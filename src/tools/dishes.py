"""Answers about dishes that the guest named: what they are, what they hold and what they cost."""

from collections.abc import Iterator, Sequence

from .. import words
from ..menu.allergens import conflicts, foods_in
from ..menu.queries.catalog import MenuEntry
from ..menu.queries.filtering import DishFilter, suggest_dishes
from ..menu.queries.money import prices_text
from ..menu.queries.vocabulary import COURSES, vocabulary
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies import allergen_text
from ..reasoning.waiter.replies.cards import price_of, priced, with_add_ons
from ..reasoning.waiter.replies.draft import MOST_DISHES, Draft, asking, keys_of
from ..reasoning.waiter.replies.labels import choice, serving_with_price
from ..reasoning.waiter.replies.templates import paragraph, sentence
from ..reasoning.waiter.understanding.cues import meanings_in
from .bill import bill_lines, sum_text
from .dispatch import tool
from .menu import add_choices, not_served
from .servings import Ambiguous, resolve_item

LONGEST_DESCRIPTION = 400
LONGEST_ASIDE = 200
"""A description that goes with the answer about one ingredient."""


@tool.register
def ask_dish(command: c.AskDish, turn: TurnContext) -> Draft:
    """With no food or aspect, whether we have the dish and whether the guest can have it."""
    say, entries = turn.say, turn.entries(command.dishes)[:MOST_DISHES]
    if not entries:
        return _no_dish(turn, was_named=bool(command.dishes))
    if command.foods or command.aspects:
        told = "\n".join(filter(None, (paragraph(*_details(turn, command, entry)) for entry in entries)))
        return _about(turn, entries, told, in_full=not command.foods)
    offered = [entry for entry in entries if turn.can_offer(entry)]
    if not offered:
        return _suggest_instead(turn, entries)
    if len(offered) > 1:
        return _about(turn, entries, say("suggest_list"), lines=priced(turn, offered))
    [entry] = offered
    have = say("have_at" if entry.dish.prices else "have", dish=entry.name(turn.language), price=price_of(turn, entry))
    return _about(turn, entries, paragraph(have, *allergen_text.contents(say, entry, turn.guest.avoids)))


@tool.register
def ask_price(command: c.AskPrice, turn: TurnContext) -> Draft:
    """What it would cost. Nothing is ordered."""
    say, items = turn.say, command.items
    entries = turn.entries([name for item in items for name in (item.dish, *item.or_dishes)])
    if not entries:
        return _no_dish(turn, was_named=bool(items))
    results = [resolve_item(turn, item) for item in items]
    doubts = [(place, found) for place, found in enumerate(results) if isinstance(found, Ambiguous) and found.options]
    is_counted = any(item.quantity > 1 for item in items)
    if doubts and is_counted:
        place, doubt = doubts[0]
        asked = (c.AskPrice(items=(*items[:place], option, *items[place + 1 :])) for option in doubt.options)
        choices = [c.Choice(label=serving_with_price(turn, ask.items[place]), commands=(ask,)) for ask in asked]
        return asking(doubt.text, say("ask_which"), choices, doubt.entries)
    servings = [found[1] for found in results if isinstance(found, tuple)]
    after = [say("unknown_part")] if len(servings) + len(doubts) < len(items) else []
    has_options = any(serving.size or serving.add_ons for serving in servings)
    if not doubts and (is_counted or has_options or len(servings) > 1):
        if any(serving.add_ons for serving in servings):
            after += (_add_on_prices(turn, entry) for entry in entries)
        add_ons = (part for s in servings for part in with_add_ons(turn.catalog.by_key[s.dish].dish, s)[1:])
        found = {part.name: unmet for part in add_ons if (unmet := conflicts(part, turn.guest))}
        warnings = [
            say("refuse", dish=name, reasons=allergen_text.reasons(say, unmet)) for name, unmet in found.items()
        ]
        told = paragraph(*warnings, sum_text(turn, servings))
        draft = _about(turn, entries, told, bill_lines(turn, servings), after, in_full=False)
        adding = choice(turn, *(c.Add(item=serving) for serving in servings))
        can_add = all(map(turn.can_offer, entries)) and not found
        return draft.model_copy(update={"choices": (adding,) if can_add else ()})
    if len(entries) > 1:
        shown = entries[:MOST_DISHES]
        return _about(turn, shown, say("prices"), priced(turn, shown), after, in_full=False)
    [entry] = entries
    told = say(
        "price" if entry.dish.prices else "no_price", dish=entry.name(turn.language), price=price_of(turn, entry)
    )
    return _about(turn, entries, paragraph(told, _add_on_prices(turn, entry)), after=after, in_full=False)


def _no_dish(turn: TurnContext, *, was_named: bool) -> Draft:
    say, choices = turn.say, (choice(turn, c.ListSections()), choice(turn, c.Find()))
    if was_named:
        return Draft(status="not_found", text=say("unknown_dish"), question=say("ask_wish"), choices=choices)
    return asking("", say("ask_dish"))


def _about(
    turn: TurnContext,
    entries: Sequence[MenuEntry],
    told: str,
    lines: Sequence[str] = (),
    after: Sequence[str] = (),
    *,
    in_full: bool = True,
) -> Draft:
    """What was asked, with whatever the guest must know of these dishes. A warning comes first."""
    offered = [entry for entry in entries if turn.can_offer(entry)]
    caveats = allergen_text.caveats(turn.say, offered, turn.guest, in_full=in_full)
    return Draft(
        text=paragraph(*allergen_text.refusals(turn, entries), told, lines=lines, after=[*after, *caveats]),
        question=turn.say("ask_more" if offered else "ask_instead"),
        choices=add_choices(turn, offered),
        offered=keys_of(offered),
        named=keys_of(entries),
    )


def _suggest_instead(turn: TurnContext, refused: Sequence[MenuEntry]) -> Draft:
    say, first = turn.say, refused[0]
    kinds = [term for term in first.terms if vocabulary().is_a(term, "dish") and term not in ("dish", *COURSES)]
    dish_filter = DishFilter(terms=(first.course,), hints=tuple(sorted(kinds)), besides=not_served(turn))
    others = suggest_dishes(turn.catalog, dish_filter, turn.guest).entries
    lead, caveats = say("suggest_other") if others else "", allergen_text.caveats(say, others, turn.guest)
    return Draft(
        text=paragraph(*allergen_text.refusals(turn, refused), lead, lines=priced(turn, others), after=caveats),
        question=say("ask_choice" if others else "ask_more"),
        choices=add_choices(turn, others),
        offered=keys_of(others),
        named=keys_of(refused),
    )


def _details(turn: TurnContext, command: c.AskDish, entry: MenuEntry) -> Iterator[str]:
    say, name = turn.say, entry.name(turn.language)
    # What conflicts is said anyway. Only foods that the word files or the menu know are repeated.
    warned = {conflict.item for conflict in conflicts(entry.dish, turn.guest)}
    known = {
        food: sorted(foods_in(food)) or ([food] if food in turn.catalog.by_content or vocabulary().knows(food) else [])
        for food in command.foods
    }
    if foods := [food for found in known.values() for food in found if food not in warned]:
        yield from allergen_text.contents(say, entry, list(dict.fromkeys(foods)))
    if foods and not command.aspects and 0 < len(text := entry.description(turn.language)) <= LONGEST_ASIDE:
        yield say("menu_says", description=" ".join(map(sentence, text.splitlines())))
    if not all(known.values()):
        yield say("no_detail", dish=name)
    for aspect in dict.fromkeys(command.aspects):
        if aspect == "description":
            yield from _description(turn, entry)
        elif aspect == "allergens":
            yield from allergen_text.allergens(say, entry)
        elif aspect == "spicy":
            yield say("spicy" if entry.has("spicy") else "not_spicy", dish=name)
        else:
            # A heading such as "N_calories" is the kitchen's shorthand. Any other may hold the unit.
            title = words.load("waiter_replies")["titles"][aspect][say.language]
            cells = [(head, cell) for head, cell in entry.dish.details if aspect in meanings_in(head, "aspects")]
            found = [f"{title if '_' in head else head} {cell}" for head, cell in cells]
            if found:
                yield say("detail", dish=name, details=", ".join(found))
            elif entry.dish.description and "description" not in command.aspects:
                yield from (say("only_described"), *_description(turn, entry))
            else:
                yield say("no_detail", dish=name)


def _description(turn: TurnContext, entry: MenuEntry) -> Iterator[str]:
    say, name = turn.say, entry.name(turn.language)
    text = " ".join(map(sentence, entry.description(turn.language).splitlines()))
    if len(text) > LONGEST_DESCRIPTION:
        text = text[:LONGEST_DESCRIPTION].rsplit(" ", 1)[0] + "…"
    yield say("described", dish=name, description=text) if text else say("undescribed", dish=name)
    if entry.dish.prices:
        yield say("costs", price=price_of(turn, entry))
    yield _add_on_prices(turn, entry)


def _add_on_prices(turn: TurnContext, entry: MenuEntry) -> str:
    currency = turn.catalog.menu.currency
    listed = [f"{add_on.name} +{prices_text(add_on.prices, currency, turn.language)}" for add_on in entry.dish.add_ons]
    return turn.say("add_ons", items=", ".join(listed)) if listed else ""
