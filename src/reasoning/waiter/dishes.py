"""Replies about dishes that the guest named: prices, totals, contents and verdicts."""

from collections.abc import Iterator, Sequence

from ... import words
from ...menu.allergens import conflicts
from ...menu.queries.catalog import Entry
from ...menu.queries.choosing import Wish, choose
from ...menu.queries.money import money_text, prices_text, size_text
from ...menu.queries.totals import prices_for, total_of
from ...menu.queries.vocabulary import COURSES, vocabulary
from . import verdicts
from .cards import MOST_IN_A_REPLY, can_offer, cards, lines, price_of
from .cues import meanings_in
from .protocol import Draft, Item, Request, Visit
from .speech import Voice, sentence

LONGEST_DESCRIPTION = 400


def entries_of(visit: Visit, items: Sequence[Item]) -> list[Entry]:
    keys = dict.fromkeys(key for item in items for key in item.keys)
    return [visit.catalog.by_key[key] for key in keys if key in visit.catalog.by_key][:MOST_IN_A_REPLY]


def orderable(visit: Visit, items: Sequence[Item]) -> list[Item]:
    return [item for item in items if any(can_offer(entry, visit.guest) for entry in entries_of(visit, [item]))]


def prices(visit: Visit, request: Request, entries: Sequence[Entry]) -> Draft:
    say = Voice(visit.language)
    if len(entries) > 1 and all(entry.dish.prices for entry in entries):
        return _about(visit, request, entries, [say("prices")], lines(visit, entries))
    told = [
        say("price" if entry.dish.prices else "no_price", dish=entry.name(say.language), price=price_of(visit, entry))
        for entry in entries
    ]
    return _about(visit, request, entries, told)


def describe(visit: Visit, request: Request, entries: Sequence[Entry]) -> Draft:
    told = [" ".join(_description(visit, request, entry)) for entry in entries]
    return _about(visit, request, entries, ["\n".join(filter(None, told))])


def check(visit: Visit, request: Request, entries: Sequence[Entry]) -> Draft:
    """Whether we have a dish, and whether this guest can have it."""
    say = Voice(visit.language)
    offered = [entry for entry in entries if can_offer(entry, visit.guest)]
    if not offered:
        return _instead(visit, entries)
    told = [
        say("have_at" if entry.dish.prices else "have", dish=entry.name(say.language), price=price_of(visit, entry))
        for entry in offered
    ]
    if len(offered) > 1:
        return _about(visit, request, entries, [say("suggest_list")], lines(visit, offered))
    return _about(visit, request, entries, told)


def total(visit: Visit, request: Request, entries: Sequence[Entry]) -> Draft:
    """An order's total leaves out what can't be offered. A plain sum counts all, and warns."""
    say, currency = Voice(visit.language), visit.catalog.menu.currency
    counted, told = [], []
    for item in request.items[:MOST_IN_A_REPLY]:
        options = [entry for entry in entries_of(visit, [item]) if entry in entries]
        if len(options) > 1:
            draft = _about(visit, request, options, [say("several")], lines(visit, options))
            return draft.model_copy(update={"status": "clarify", "question": say("ask_size")})
        for entry in options:
            if request.intent == "order" and not can_offer(entry, visit.guest):
                continue
            name, fitting = entry.name(say.language), prices_for(entry.dish, item.size)
            if len({price.amount for price in fitting}) > 1:
                sizes = say("sizes", dish=name, price=prices_text(fitting, currency, say.language))
                draft = _about(visit, request, [entry], [sizes])
                return draft.model_copy(update={"status": "clarify", "question": say("ask_size")})
            if fitting:
                counted.append(
                    (
                        f"{name} ({size_text(fitting[0], say.language)})" if len(entry.dish.prices) > 1 else name,
                        fitting[0],
                        item.quantity,
                    )
                )
            else:
                told.append(say("no_price", dish=name))
    if not counted and not told:
        return _instead(visit, entries)
    if counted:
        amount = total_of((price, quantity) for _, price, quantity in counted)
        told.append(say("total", price=money_text(amount, currency, say.language)))
    sums = [
        say("total_line", dish=name, quantity=count, price=money_text(price.amount * count, currency, say.language))
        for name, price, count in counted
    ]
    return _about(visit, request, entries, told, sums)


def _about(
    visit: Visit, request: Request, entries: Sequence[Entry], told: Sequence[str], listed: Sequence[str] = ()
) -> Draft:
    """What was asked, with whatever the guest must know of these dishes. A warning comes first."""
    say, guest = Voice(visit.language), visit.guest
    offered = [entry for entry in entries if can_offer(entry, guest)]
    in_full = request.intent in ("check", "order", "describe") and not request.foods
    after = list(verdicts.caveats(say, offered, guest, in_full=in_full))
    if request.intent == "check" and guest.avoids and len(offered) == 1:
        after += verdicts.contents(say, offered[0], guest.avoids)
    after += [say("unknown_part")] if request.unknown_dish else []
    after += [say("cannot_order")] if request.intent == "order" and not visit.order else []
    return Draft(
        before=tuple(verdicts.refusals(say, entries, guest)),
        lead=" ".join(told),
        lines=tuple(listed),
        after=tuple(after),
        question=say("ask_more" if offered else "ask_instead"),
        dishes=cards(visit, entries),
        subjects=tuple(entry.key for entry in entries),
    )


def _instead(visit: Visit, refused: Sequence[Entry]) -> Draft:
    say, first = Voice(visit.language), refused[0]
    kinds = [term for term in first.terms if vocabulary().is_a(term, "dish") and term not in ("dish", *COURSES)]
    wish = Wish(terms=(first.course,), hints=tuple(sorted(kinds)))
    others = choose(visit.catalog, wish, visit.guest).entries
    return Draft(
        before=tuple(verdicts.refusals(say, refused, visit.guest)),
        lead=say("suggest_other") if others else "",
        lines=lines(visit, others),
        after=tuple(verdicts.caveats(say, others, visit.guest)),
        question=say("ask_choice" if others else "ask_more"),
        dishes=cards(visit, others, refused),
        subjects=tuple(entry.key for entry in others or refused),
    )


def _description(visit: Visit, request: Request, entry: Entry) -> Iterator[str]:
    say = Voice(visit.language)
    name = entry.name(say.language)
    # What conflicts is said anyway.
    warned = {conflict.item for conflict in conflicts(entry.dish, visit.guest)}
    if foods := [food for food in request.foods if food not in warned]:
        yield from verdicts.contents(say, entry, foods)
    for aspect in request.aspects:
        if aspect == "allergens":
            yield from verdicts.allergens(say, entry)
        elif aspect == "spicy":
            yield say("spicy" if entry.has("spicy") else "not_spicy", dish=name)
        else:
            # A heading such as "N_calories" is the kitchen's shorthand. Any other may hold the unit.
            title = words.table("waiter_replies")["titles"][aspect][say.language]
            cells = [(head, cell) for head, cell in entry.dish.details if aspect in meanings_in(head, "aspects")]
            found = [f"{title if '_' in head else head} {cell}" for head, cell in cells]
            yield say("detail", dish=name, details=", ".join(found)) if found else say("no_detail", dish=name)
    if request.foods or request.aspects:
        return
    text = " ".join(map(sentence, entry.description(say.language).splitlines()))
    if len(text) > LONGEST_DESCRIPTION:
        text = text[:LONGEST_DESCRIPTION].rsplit(" ", 1)[0] + "…"
    yield say("described", dish=name, description=text) if text else say("undescribed", dish=name)
    if entry.dish.prices:
        yield say("costs", price=price_of(visit, entry))
