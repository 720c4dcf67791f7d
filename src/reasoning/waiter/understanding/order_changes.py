"""Reading a change to the order. The intent says what kind it is, and the order as it stands says which dish goes."""

from collections.abc import Iterable, Sequence

from ....menu.order import OrderLine, Serving, sizes_of
from ....menu.queries.catalog import Entry
from .. import commands as c
from ..context import TurnContext
from .items import MOST_MEANT, Named, diner_in, dishes_in, is_add_on, size_in
from .message import Message

MOST_UNASKED = 20
"""A larger number may be a table's or a price, so the guest is asked."""
NOT_ORDERED = 0
"""No line has this id."""
UNCLEAR = c.Plan()


def add(said: Message, turn: TurnContext) -> c.Plan:
    named, loose = dishes_in(said), said.loose_counts
    if not named:
        return _add_again(said, turn)
    if on_a_line := _new_options(said, turn, named):
        return on_a_line
    if any(dish.food.is_refused and _lines(turn, dish) for dish in named):
        return change(said, turn)
    if len(loose) > 1 or any(dish.food.is_refused for dish in named):
        return UNCLEAR
    if all(not dish.food.entries or (len(dish.food.entries) > MOST_MEANT and not _lines(turn, dish)) for dish in named):
        return c.Plan(commands=(c.Find(terms=named[0].food.terms, many=True),))
    uncounted = [dish for dish in named if dish.quantity is None]
    if loose and len(uncounted) == 1:
        uncounted[0].food.quantity, loose = loose[0], []  # "Lemonade, two of them."

    known = [dish for dish in named if dish.food.entries]
    items = [item for dish in known for item in dish.split(_item(said, turn, dish), loose)]
    if loose and len(items) != len(known) + 1:
        return UNCLEAR
    if len(items) == 1:
        items = [_with(items[0], diner=diner_in(said))]
    is_whole = len(known) == len(named) and not said.lists_a_stranger()
    is_sure = is_whole and all(dish.is_sure for dish in named) and all(item.quantity <= MOST_UNASKED for item in items)
    return _one_of([[c.Add(item=item) for item in items]], is_sure=is_sure)


def remove(said: Message, turn: TurnContext) -> c.Plan:
    named, loose = dishes_in(said), said.loose_counts
    if any(dish.extras for dish in named) or _new_options(said, turn, named):
        return change(said, turn)
    if not named:
        lines = turn.order.lines[-1:] if "-1" in said.values("ordinals") else _lines_meant(said, turn)
        readings = ([c.Remove(line=line.id, quantity=loose[-1] if loose else None)] for line in lines)
        return _one_of(readings, is_sure=len(loose) < 2 and not said.strangers)
    ordered = [_lines(turn, dish) for dish in named]
    if not any(ordered):
        return c.Plan(commands=(c.Remove(line=NOT_ORDERED),))
    if not all(ordered):
        return change(said, turn)
    if len(named) == 1:
        # "Of the three soups, cancel one."
        count = loose[-1] if loose else named[0].quantity
        if len({(line.dish, line.size, line.add_ons) for line in ordered[0]}) == 1 or said.says("all"):
            return _one_of([_removals(ordered[0], count)], is_sure=len(loose) < 2)
        return _one_of([c.Remove(line=line.id, quantity=count)] for line in ordered[0])
    removals = [step for dish, lines in zip(named, ordered, strict=True) for step in _removals(lines, dish.quantity)]
    is_plain = not loose and all(len({(line.dish, line.size) for line in lines}) == 1 for lines in ordered)
    # In "소주 빼고 맥주 하나" only the first goes.
    is_mixed = any(dish.food.is_refused for dish in named[:-1]) and not named[-1].food.is_refused and said.is_korean
    return change(said, turn) if is_mixed else _one_of([removals], is_sure=is_plain)


def change(said: Message, turn: TurnContext) -> c.Plan:
    named, loose = dishes_in(said), said.loose_counts
    if len(loose) > 1:
        return UNCLEAR
    if not named:
        lines = [
            line
            for line in _lines_meant(said, turn, by_size=False)
            if not said.sizes or _resized(turn, line, said.sizes)
        ]
        readings = (
            _altered(said, line, _with(line, size=_resized(turn, line, said.sizes) or line.size), loose)
            for line in lines
        )
        return _one_of(readings, is_sure=not said.strangers)
    if on_a_line := _new_options(said, turn, named):
        return on_a_line
    direct = [dish for dish in named if any(turn.order.count(entry.key) for entry in dish.food.entries)]
    old = (
        [dish for dish in named if dish.food.is_refused and _lines(turn, dish)]
        or direct
        or [d for d in named if _lines(turn, d)][:1]
    )
    if (
        len(named) == 1
        and direct
        and not named[0].food.is_refused
        or len(named) == 1
        and old
        and not named[0].food.mention.exact
    ):
        [dish] = named
        counts = loose or [dish.quantity] * bool(dish.quantity and (dish.food.is_counted or not said.sizes))
        lines = _lines(turn, dish, by_size=False)
        items = (dish.item([turn.catalog.by_key[line.dish]], like=line) for line in lines)
        return _one_of(_altered(said, line, item, counts) for line, item in zip(lines, items, strict=True))
    if len(old) == len(named) == 2:
        old = old[:1]  # "Change the beer to a soju", where both are ordered.
    new = [dish for dish in named if dish not in old and not dish.food.is_refused]
    if not new:
        return _one_of(
            [[step for dish in old for step in _removals(_lines(turn, dish), dish.quantity)]],
            is_sure=len(named) == len(old) == 1,
        )
    if len(old) > 1 or not all(dish.food.entries for dish in new):
        return UNCLEAR
    if not old and _has_room(turn):
        return _one_of(
            [[c.Add(item=_item(said, turn, dish)) for dish in new]], is_sure=all(d.is_sure for d in new) and not loose
        )
    lines = (
        _lines(turn, old[0]) if old else _lines_meant(said, turn, by_size=False, course=new[0].food.entries[0].course)
    )
    count = loose[0] if loose else old[0].quantity if old else None
    is_sure = all(dish.is_sure for dish in new) and len(old) + len(new) == len(named) and not said.lists_a_stranger()
    return _one_of((_replacement(said, turn, line, count, new) for line in lines), is_sure=is_sure)


def referred_to(said: Message, turn: TurnContext) -> list[Entry]:
    """By "that one" or "the second", or with no word at all."""
    places = [int(place) for place in said.values("ordinals")]
    subjects = list(turn.subjects)
    if (
        not places
        and any(isinstance(last, c.Find) and last.sort for last in turn.last_commands)
        and not said.says("all")
    ):
        return subjects[:1]  # "Three of those", of the cheapest.
    return [subjects[place - (place > 0)] for place in places if abs(place) <= len(subjects)] if places else subjects


def item_again(said: Message, turn: TurnContext, entry: Entry) -> c.Item:
    """As it was last priced or ordered, unless the message gives another size."""
    quoted = [item for last in turn.last_commands if isinstance(last, c.AskPrice) for item in last.items]
    earlier = next((serving for serving in (*quoted, *reversed(turn.order.lines)) if serving.dish == entry.key), None)
    item = _with(earlier, diner="", despite=(), or_dishes=()) if earlier else c.Item(dish=entry.key)
    count = said.loose_counts[0] if said.loose_counts else item.quantity if earlier in quoted else 1
    return _with(item, size=size_in(entry.dish, said.sizes) or item.size, quantity=count)


def _add_again(said: Message, turn: TurnContext) -> c.Plan:
    entries = referred_to(said, turn) or turn.entries([line.dish for line in turn.order.lines])
    adds = [c.Add(item=item_again(said, turn, entry)) for entry in entries[:MOST_MEANT]]
    if said.strangers:
        return c.Plan(commands=(c.AskDish(dishes=(said.text,)),)) if said.lists_a_stranger() or not adds else UNCLEAR
    if said.says("all") or said.values("ordinals"):
        return _one_of([adds])
    return _one_of(
        ([step] for step in adds),
        is_sure=len(said.loose_counts) < 2 and all(a.item.quantity <= MOST_UNASKED for a in adds),
    )


def _item(said: Message, turn: TurnContext, dish: Named) -> c.Item:
    """Of several dishes that the words fit, it is the one that the table has ordered or has just heard of."""
    entries, lines = dish.food.entries, _lines(turn, dish)
    is_repeat = said.says("more") and len({line.dish for line in lines}) == 1
    if is_repeat and (not dish.food.mention.exact or said.says("again") or lines[0].dish == entries[0].key):
        like = lines[0] if len(lines) == 1 and said.says("again") else None
        return dish.item([turn.catalog.by_key[lines[0].dish]], like=like)
    if len(entries) > 1:
        lately = [entry for entry in entries if turn.order.count(entry.key)] or [
            e for e in entries if e in turn.subjects
        ]
        entries = tuple(lately) if len(lately) == 1 else entries
    return dish.item(entries)


def _new_options(said: Message, turn: TurnContext, named: Sequence[Named]) -> c.Plan | None:
    """As in "add bacon to the burger", or "no onions on that"."""
    if len(named) != 1:
        return None
    [dish] = named
    if dish.extras:
        is_target = dish.food.is_definite and (said.is_korean or dish.extras[0].mention.first < dish.food.mention.first)
        lines = _lines(turn, dish) if is_target and not dish.food.quantity else []
    else:
        is_dish = dish.food.mention.exact and not dish.food.is_attached
        dish, is_refused = (
            Named(dish.food, [dish.food]),
            dish.food.is_refused and dish.food.is_ingredient and not _lines(turn, dish),
        )
        entries = {line: turn.catalog.by_key[line.dish] for line in turn.order.lines if not is_dish}
        lines = [
            line
            for line, entry in entries.items()
            if is_add_on(entry, dish.food) or (is_refused and all(map(entry.has, dish.food.terms)))
        ]
    items = (dish.item([turn.catalog.by_key[line.dish]], like=line) for line in lines)
    return (
        _one_of(_altered(said, line, item, said.loose_counts) for line, item in zip(lines, items, strict=True))
        if lines
        else None
    )


def _altered(said: Message, line: OrderLine, item: c.Item, counts: Sequence[int | None]) -> list[c.Command]:
    count = counts[0] if counts else None
    if (item.size, item.add_ons, item.without) != (line.size, line.add_ons, line.without):
        item = _with(item, quantity=count or line.quantity, diner=line.diner, despite=line.despite)
        return [c.Replace(line=line.id, quantity=count if count and count < line.quantity else None, item=item)]
    if count and said.says("fewer"):
        return [c.Remove(line=line.id, quantity=count)]
    return [c.Set(line=line.id, quantity=min(count + line.quantity * said.says("again"), 999))] if count else []


def _replacement(
    said: Message, turn: TurnContext, line: OrderLine, count: int | None, new: Sequence[Named]
) -> list[c.Command]:
    first, *others = (_item(said, turn, dish) for dish in new)
    entry = turn.catalog.by_key[first.dish]
    size = first.size or (line.size if line.size in sizes_of(entry.dish) else "")
    # "Swap the beers for a coke" may mean one each, and the reply shows which it was taken for.
    first = _with(first, size=size, quantity=new[0].quantity or count or line.quantity)
    return [c.Replace(line=line.id, quantity=count, item=first), *(c.Add(item=item) for item in others)]


def _has_room(turn: TurnContext) -> bool:
    """Whether "the salad instead" replaces nothing: a dish has just been taken off, or couldn't be had."""
    asked_for = [last.item.dish for last in turn.last_commands if isinstance(last, c.Add)]
    was_removed = any(isinstance(last, c.Remove | c.Clear) for last in turn.last_commands)
    return was_removed or not turn.order.lines or not all(map(turn.order.count, asked_for))


def _lines(turn: TurnContext, dish: Named, *, by_size: bool = True) -> list[OrderLine]:
    """The lines that a name means, the latest first. "The rice" is whichever rice was ordered."""
    entries, terms = turn.catalog.by_key, set(dish.food.terms)
    lines = [line for line in turn.order.lines if entries[line.dish] in dish.food.entries]
    lines = lines or [
        line for line in turn.order.lines if terms <= entries[line.dish].terms.union(*entries[line.dish].spellings)
    ]
    sized = [line for line in lines if line.size and size_in(entries[line.dish].dish, dish.words) == line.size]
    return (sized if by_size and sized else lines)[::-1]


def _lines_meant(
    said: Message, turn: TurnContext, *, by_size: bool = True, course: str | None = None
) -> list[OrderLine]:
    """With no name, those of the size or the course that is meant, and of them those just spoken of."""
    lines, entries = list(reversed(turn.order.lines)), turn.catalog.by_key
    if said.sizes and not course:
        sized = [(line, size) for line in lines if (size := size_in(entries[line.dish].dish, said.sizes, line.size))]
        lines = [line for line, size in sized if (size == line.size) == by_size]
    lines = [line for line in lines if entries[line.dish].course == course] or lines
    return [line for line in lines if entries[line.dish] in turn.subjects] or lines


def _resized(turn: TurnContext, line: OrderLine, sizes: Sequence[str]) -> str:
    return size_in(turn.catalog.by_key[line.dish].dish, sizes, besides=line.size)


def _removals(lines: Sequence[OrderLine], count: int | None) -> list[c.Command]:
    """A dish may be on several lines, for several diners."""
    steps: list[c.Command] = []
    for line in lines:
        if count is None or count > 0:
            steps.append(c.Remove(line=line.id, quantity=count))
            count = None if count is None else count - line.quantity
    return steps


def _with(serving: Serving, **changes: object) -> c.Item:
    return c.Item.model_validate({**serving.model_dump(exclude={"id"}), **changes})


def _one_of(readings: Iterable[Sequence[c.Command]], *, is_sure: bool = True) -> c.Plan:
    found = [tuple(reading) for reading in readings if reading]
    return c.Plan(commands=found[0]) if len(found) == 1 and is_sure else c.Plan(readings=tuple(found[:MOST_MEANT]))
