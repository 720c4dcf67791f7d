"""Replies that put dishes forward."""

from collections.abc import Sequence

from ...menu.allergens import ALLERGENS, conflicts, foods_in
from ...menu.allergens.foods import is_major, members
from ...menu.guest import Guest
from ...menu.queries.catalog import Entry
from ...menu.queries.choosing import Choice, Wish, choose, ruled_out
from ...menu.queries.vocabulary import vocabulary
from .cards import MOST_IN_A_REPLY, can_offer, cards, lines
from .protocol import Draft, Request, Visit
from .reading import LISTED
from .speech import Voice
from .verdicts import caveats, contents, refusals

MOST_REFUSED = 3
MOST_CATEGORIES = 12


def suggest(visit: Visit, request: Request, named: Sequence[Entry]) -> Draft:
    say, wish = Voice(visit.language), request.wish
    before = []
    if wish.is_by_price and not visit.catalog.by_price:
        before.append(say("no_prices"))
        wish = wish.model_copy(update={"order": None, "at_most": None, "at_least": None})
    choice = choose(visit.catalog, wish, visit.guest)
    if traces := _traces(visit, wish, choice):
        return traces
    lead = _lead(wish, choice)
    if not choice.entries and wish.at_most is not None:
        before.append(say("over_budget"))
        wish = wish.model_copy(update={"at_most": None, "at_least": None, "order": "cheapest"})
        choice, lead = choose(visit.catalog, wish, visit.guest), "nearest_price"
    refused = [entry for entry in named if not can_offer(entry, visit.guest)]
    if not refused and len(choice.missed) <= MOST_REFUSED:
        refused = [entry for entry in choice.missed if not can_offer(entry, visit.guest)]
    before += refusals(say, refused, visit.guest)
    if why := _why_not(visit, request, wish, choice, explained=bool(refused)):
        before.append(why)
    if (refused or why) and lead in ("suggest", "suggest_list", "suggest_close"):
        lead = "suggest_other" if set(named) <= set(refused) else lead
    elif lead == "suggest_other" and not (refused or why):
        lead = "suggest_close"  # "Instead" needs a reason before it.
    is_unmet = choice.fit != "exact" and not choice.missed and not all(map(vocabulary().is_taste, wish.terms))
    not_found = request.unknown_dish or choice.lacking or (is_unmet and wish.count == LISTED)
    more = [say("more")] if lead == "suggest_list" and choice.has_more and wish.terms else []
    return Draft(
        status="not_found" if not_found else "answered",
        before=tuple(before),
        lead=say(lead if choice.entries else "nothing_fits"),
        lines=lines(visit, choice.entries),
        after=(*more, *caveats(say, choice.entries, _cautious(visit.guest))),
        question=say("ask_choice" if choice.entries else "ask_more"),
        dishes=cards(visit, choice.entries, refused),
        subjects=tuple(entry.key for entry in choice.entries),
        open_to_wording=lead == "suggest" and bool(choice.entries),
    )


def _traces(visit: Visit, wish: Wish, choice: Choice) -> Draft | None:
    """Never say that the menu has no nuts while it marks dishes that may contain them."""
    foods = [food for term in choice.lacking for named in sorted(foods_in(term)) for food in members(named)]
    asked = Guest(allergies=tuple(food for food in foods if food in ALLERGENS))
    if not asked:
        return None
    entries = ruled_out(visit.catalog, wish, asked)
    marked = [entry for entry in entries if any(c.basis == "declared" for c in conflicts(entry.dish, asked))][:LISTED]
    if not marked:
        return None
    say = Voice(visit.language)
    told = [line for entry in marked for line in contents(say, entry, asked.allergies)]
    after = (say("allergens_partial"),)
    return Draft(lead=" ".join(told), after=after, question=say("ask_more"), dishes=cards(visit, (), marked))


def _cautious(guest: Guest) -> Guest:
    """Whoever asks for food without gluten should hear how far the menu vouches for it, allergic or not."""
    return guest | Guest(allergies=tuple(food for food in guest.avoids if food in ALLERGENS and is_major(food)))


def _lead(wish: Wish, choice: Choice) -> str:
    if choice.fit != "exact":
        return f"suggest_{choice.fit}"
    if wish.order:
        return f"suggest_{wish.order}"
    if wish.is_by_price:
        return "suggest_budget"
    return "suggest_list" if wish.count == LISTED else "suggest"


def _why_not(visit: Visit, request: Request, wish: Wish, choice: Choice, *, explained: bool) -> str:
    """Why the guest isn't getting just what they asked for."""
    say = Voice(visit.language)
    # Only words from our own tables are said back, never a guest's or a model's.
    if lacking := [vocabulary().label(term, say.language) for term in choice.lacking if vocabulary().knows(term)]:
        return say("lacking", items=say.joined(lacking, "or"))
    if request.unknown_dish or choice.lacking:
        return say("unknown_dish")
    if not choice.missed or not choice.entries or explained:
        return ""
    if not any(map(wish.affords, choice.missed)):
        return say("over_budget")
    return say("no_more" if any(entry.key in wish.besides for entry in choice.missed) else "all_ruled_out")


def to_avoid(visit: Visit, request: Request) -> Draft:
    say = Voice(visit.language)
    if not (visit.guest - Guest(likes=visit.guest.likes)):
        return Draft(status="clarify", lead=say("recall_nothing"), question=say("ask_avoid"))
    entries = ruled_out(visit.catalog, request.wish, visit.guest)
    shown = cards(visit, (), entries[:MOST_IN_A_REPLY])
    more = [say("more_ruled_out", count=len(entries) - len(shown))] if len(entries) > len(shown) else []
    return Draft(
        lead=say("ruled_out" if entries else "none_ruled_out"),
        lines=tuple(f"{card['name']}: {'; '.join(w['text'] for w in card['warnings'])}" for card in shown),
        after=(*more, say("others_unsure")),
        question=say("ask_wish"),
        dishes=shown,
    )


def overview(visit: Visit) -> Draft:
    say = Voice(visit.language)
    sections = {entry.dish.category: entry for entry in visit.catalog.entries if entry.dish.category}
    if len(sections) < 2:
        return suggest(visit, Request(intent="recommend", wish=Wish(count=LISTED)), ())
    names = [entry.category(say.language) for entry in list(sections.values())[:MOST_CATEGORIES]]
    is_all = len(names) == len(sections)
    lead = say("overview", items=say.joined(names)) if is_all else say("overview_more", items=", ".join(names))
    return Draft(lead=lead, question=say("ask_wish"))
