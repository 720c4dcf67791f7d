"""Parsing a change to the order. The intent gives its kind, and the current order shows which line is meant.

Each function gives a plan with commands if exactly one interpretation explains the whole message. Otherwise the plan
holds the interpretations.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ....menu.order import MOST_OF_A_DISH, OrderLine, kind_of, sizes_of
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.vocabulary import vocabulary
from .. import commands as c
from ..context import TurnContext
from .items import MOST_DISHES_FOR_A_NAME, RequestedDish, diner_in, dishes_in
from .message import ParsedMessage
from .options import size_in, variant_in
from .questions import find
from .references import dishes_referred_to, entry_of, item_again, likeliest_lines, recently_named

Interpretation = Sequence[c.Command]

LARGEST_UNCONFIRMED_QUANTITY = 20
"""A larger number may be a table number or a price, so the guest is asked."""
NO_SUCH_LINE = c.Remove(line=0)
"""Ids start at 1, so the guest is told that the dish is not in the order."""
UNCLEAR = c.Plan()


def add(said: ParsedMessage, turn: TurnContext) -> c.Plan:
    named = dishes_in(said, turn)
    if not named:
        return _add_again(said, turn)
    is_lowered = said.numbers.is_a_limit and all(dish.lines for dish in named)  # "Just two beers", of three.
    if (
        is_lowered
        or (said.numbers.is_a_part and named[0].lines)
        or any(dish.is_being_altered or dish.food.is_refused for dish in named)
    ):
        return change(said, turn)
    if len(named) > 1:
        # The marinara of "extra cheese on the marinara" is ordered already.
        named = [
            d for d in named if not (d.lines and d.food.is_attached and d.food.is_definite and not d.quantity)
        ] or named
    if not any(
        0 < len(_entries(said, turn, dish)) <= MOST_DISHES_FOR_A_NAME and not dish.food.is_a_course for dish in named
    ):
        return c.Plan(commands=(find(said, turn, many=True),))
    return _additions(said, turn, named)


def remove(said: ParsedMessage, turn: TurnContext) -> c.Plan:
    named, unattached = dishes_in(said, turn), said.quantities.unattached
    if not named:
        sized = [line for line in turn.order.lines if line.size == size_in(entry_of(turn, line).dish, said.sizes)]
        lines = likeliest_lines(turn, sized if said.sizes else turn.order.lines)
        lines = list(turn.order.lines[-1:]) if "-1" in said.values("ordinals") else lines
        return _one_of(
            (_removals([line], unattached[-1:]) for line in lines),
            is_sure=len(unattached) < 2 and not said.unknown_words,
        )
    if len(named) == 1 and named[0].extras:
        [dish] = named
        dish.extras = [replace(food, is_refused=True) for food in dish.extras]  # "Take the bacon off the burger."
        whole = (_removals([line], []) for line in dish.lines if len(dish.lines) > 1)
        return _one_of([*_alterations(said, turn, dish), *whole]) if dish.lines else _additions(said, turn, named)
    if not any(dish.lines for dish in named):
        return UNCLEAR if any(dish.food.count for dish in named) else c.Plan(commands=(NO_SUCH_LINE,))
    # In "소주 빼고 맥주 하나" only the first goes.
    is_a_swap = len(named) > 1 and said.is_korean and named[-2].food.is_refused and not named[-1].food.is_refused
    is_lowered = said.is_korean and said.numbers.is_a_limit and not said.says("not_after")
    if (is_lowered and len(named) == 1) or is_a_swap or not all(dish.lines for dish in named):
        return change(said, turn)
    steps: list[c.Command] = []
    for dish in named:
        lines = _of_its_size(turn, dish)
        # "Of the three soups, cancel one."
        counts = [*unattached[-1:], *filter(None, [dish.quantity])]
        if len({(line.dish, line.size, line.variant, line.add_ons) for line in lines}) > 1 and not said.says("all"):
            return _one_of(_removals([line], counts) for line in lines) if len(named) == 1 else UNCLEAR
        steps += _removals(lines, counts)
    is_mixed = len(named) > 1 and (unattached or said.says("more"))
    return _one_of([steps], is_sure=len(unattached) < 2 and not is_mixed)


def change(said: ParsedMessage, turn: TurnContext) -> c.Plan:
    named = dishes_in(said, turn)
    if not named:
        return _one_of(
            _unnamed_alterations(said, turn), is_sure=not said.unknown_words and len(said.quantities.unattached) < 3
        )
    ordered = [
        dish
        for dish in named
        if dish.is_being_altered or any(entry_of(turn, line) in dish.food.entries for line in dish.lines)
    ]
    old = [dish for dish in named if dish.food.is_refused and dish.lines and not dish.is_being_altered]
    if len(named) == 1 and not old and (ordered or (named[0].lines and not named[0].food.mention.exact)):
        return _one_of(_alterations(said, turn, named[0]))
    # Where both are ordered, as in "change the beer to a soju", the first goes.
    old = old or ordered[:1] or [dish for dish in named[:-1] if dish.lines][:1]
    new = [dish for dish in named if dish not in old and not dish.food.is_refused]
    if not new:
        return remove(said, turn) if len(old) == len(named) else UNCLEAR
    if len(old) > 1 or len(said.quantities.unattached) > 1 or not all(dish.food.entries for dish in new):
        return UNCLEAR
    if not old and _replaces_nothing(turn):
        # In "swap the soju for a beer", with no soju ordered, the first was not asked for.
        return _additions(said, turn, new) if len(new) == 1 else UNCLEAR
    lines = (
        _of_its_size(turn, old[0]) if old else likeliest_lines(turn, turn.order.lines, new[0].food.entries[0].course)
    )
    count = next(iter(said.quantities.unattached), old[0].quantity if old else None)
    is_sure = all(dish.is_sure for dish in new) and len(old) + len(new) == len(named) and not said.lists_unknown_dish()
    # Of two lemonades, "a shake instead of the lemonade" may replace one or both.
    counts = {
        line: [count] if count or (new[0].quantity or line.quantity) >= line.quantity else [new[0].quantity, None]
        for line in lines
    }
    interpretations = (_replacement(said, turn, line, count, new) for line in lines for count in counts[line])
    return _one_of(interpretations, is_sure=is_sure)


def _additions(said: ParsedMessage, turn: TurnContext, named: Sequence[RequestedDish]) -> c.Plan:
    known, unattached = [dish for dish in named if dish.food.entries], list(said.quantities.unattached)
    if len(known) == len(named) == 1 and (sized := _each_size(said, turn, known[0])):
        return _one_of([[c.Add(item=item) for item in sized]])
    items = []
    for dish in known:
        item, counts = _item(said, turn, dish), [*unattached, *(food.count for food in dish.extras if food.count)]
        if dish.food.count and dish.extras and len(counts) == 1 and counts[0] < item.quantity:
            # "Three burgers, one with bacon."
            items.append(c.Item.like(item, quantity=item.quantity - counts[0], add_ons=(), without=()))
            item, unattached = c.Item.like(item, quantity=counts[0]), []
        elif (
            len(unattached) == 1
            and said.quantities.ends_with_a_number
            and [other for other in named if not other.quantity] == [dish]
        ):
            item = c.Item.like(item, quantity=unattached.pop())  # "Lemonade, two of them."
        items.append(c.Item.like(item, diner=diner_in(said)) if len(named) == 1 else item)
    if unattached:
        return UNCLEAR
    is_whole = len(known) == len(named) and all(dish.is_sure for dish in named) and not said.lists_unknown_dish()
    return _one_of([[c.Add(item=item) for item in items]], is_sure=is_whole)


def _each_size(said: ParsedMessage, turn: TurnContext, dish: RequestedDish) -> list[c.Item]:
    """As in "three margheritas, one large and two small"."""
    by_size = said.quantities.by_size
    others = [*said.quantities.unattached, dish.quantity or 0]
    explained = {0, sum(count for _, count in by_size), *(count for _, count in by_size)}
    if len(dict(by_size)) < 2 or dish.extras or not explained.issuperset(others):
        return []
    return [c.Item.like(dish.item(_entries(said, turn, dish), words=[size]), quantity=count) for size, count in by_size]


def _add_again(said: ParsedMessage, turn: TurnContext) -> c.Plan:
    if said.unknown_words and not said.says("that", "again"):
        return UNCLEAR
    ordered = turn.entries([line.dish for line in (*turn.service.sent_lines, *turn.order.lines)])
    entries = dishes_referred_to(said, turn) or ordered
    if any(vocabulary().is_a(term, "container") for term in vocabulary().terms_in(said.text, is_name=False)):
        # "One more bottle" is of a drink.
        entries = [e for e in entries if e.course == "drink"] or [e for e in ordered if e.course == "drink"]
    adds = [c.Add(item=item_again(said, turn, entry)) for entry in entries[:MOST_DISHES_FOR_A_NAME]]
    is_all = said.says("all") or said.values("ordinals")
    return _one_of([adds] if is_all else ([step] for step in adds), is_sure=len(said.quantities.unattached) < 2)


def _entries(said: ParsedMessage, turn: TurnContext, dish: RequestedDish) -> Sequence[MenuEntry]:
    """Of several dishes that the words fit, prefer the one that was ordered or just mentioned."""
    ordered = turn.entries([line.dish for line in dish.lines])
    if len(ordered) == 1 and (said.says("again") or ordered[0] in dish.food.entries):
        return ordered
    return recently_named(turn, dish.food) if len(dish.food.entries) > 1 else dish.food.entries


def _item(said: ParsedMessage, turn: TurnContext, dish: RequestedDish) -> c.Item:
    like = dish.lines[0] if len(dish.lines) == 1 and said.says("again") else None
    return dish.item(_entries(said, turn, dish), like)


def _alterations(said: ParsedMessage, turn: TurnContext, dish: RequestedDish) -> Iterator[Interpretation]:
    """One interpretation for each line of the dish that the message would change."""
    counts = [*said.quantities.unattached, *filter(None, [dish.food.count])]
    if not counts and dish.food.has_article and not dish.extras and not said.sizes:
        counts = [1]
    lines = dish.lines if said.sizes and (len(said.sizes) > 1 or not counts) else _of_its_size(turn, dish)
    return (_altered(said, line, dish.item([entry_of(turn, line)], line), counts) for line in lines)


def _unnamed_alterations(said: ParsedMessage, turn: TurnContext) -> Iterator[Interpretation]:
    """As in "make that a large" and "make it three"."""
    sizes = {line: size_in(entry_of(turn, line).dish, said.sizes, line.size) for line in turn.order.lines}
    for line in likeliest_lines(turn, (line for line in sizes if sizes[line] or not said.sizes)):
        item = c.Item.like(line, size=sizes[line] or line.size)
        if len(counted := dict(said.quantities.by_size)) == 2 and item.size != line.size:
            # "A bottle instead of the two glasses."
            new, old = sorted(counted, key=lambda size: size_in(entry_of(turn, line).dish, [size]) == line.size)
            yield [c.Replace(line=line.id, quantity=counted[old], item=c.Item.like(item, quantity=counted[new]))]
        else:
            yield _altered(said, line, item, said.quantities.unattached)


def _altered(said: ParsedMessage, line: OrderLine, item: c.Item, counts: Sequence[int]) -> Interpretation:
    # Of "two, not three", the number that counts is the new one.
    count = next((count for count in counts if count != line.quantity), line.quantity if counts else None)
    if kind_of(c.Item.like(item, diner=line.diner, despite=line.despite)) != kind_of(line):
        item = c.Item.like(item, quantity=count or line.quantity, diner=line.diner, despite=line.despite)
        return [c.Replace(line=line.id, quantity=count if count and count < line.quantity else None, item=item)]
    if count and said.says("fewer"):
        return [c.Remove(line=line.id, quantity=count)]
    if not count or said.numbers.is_a_part:
        return []
    quantity = line.quantity + count if said.says("again") else count
    return [c.Set(line=line.id, quantity=min(quantity, MOST_OF_A_DISH))]


def _replacement(
    said: ParsedMessage, turn: TurnContext, line: OrderLine, count: int | None, new: Sequence[RequestedDish]
) -> Interpretation:
    first, *others = (_item(said, turn, dish) for dish in new)
    size = first.size or (line.size if line.size in sizes_of(turn.catalog.by_key[first.dish].dish) else "")
    first = c.Item.like(first, size=size, quantity=new[0].food.count or count or new[0].quantity or line.quantity)
    return [c.Replace(line=line.id, quantity=count, item=first), *(c.Add(item=item) for item in others)]


def _replaces_nothing(turn: TurnContext) -> bool:
    """Whether "the salad instead" replaces nothing: a dish has just been taken off, or couldn't be had."""
    asked_for = [last.item.dish for last in turn.last_commands if isinstance(last, c.Add)]
    was_removed = any(isinstance(last, c.Remove | c.Clear) for last in turn.last_commands)
    if not turn.order.lines:
        return not turn.service.orders
    return was_removed or not all(map(turn.order.count, asked_for))


def _of_its_size(turn: TurnContext, dish: RequestedDish) -> list[OrderLine]:
    """The lines of the size and the variant that are named, if any are."""
    lines = [line for line in dish.lines if line.variant == variant_in(entry_of(turn, line), dish.words)] or dish.lines
    sized = [line for line in lines if line.size and line.size == size_in(entry_of(turn, line).dish, dish.words)]
    return sized or lines


def _removals(lines: Sequence[OrderLine], counts: Sequence[int]) -> Interpretation:
    """Remove as many as the first count says, or else all. A dish may be on several lines, for several diners."""
    if not counts:
        return [c.Remove(line=line.id) for line in lines]
    steps, left = [], counts[0]
    for line in lines:
        if left > 0:
            steps.append(c.Remove(line=line.id, quantity=left))
        left -= line.quantity
    return steps


def _one_of(interpretations: Iterable[Interpretation], *, is_sure: bool = True) -> c.Plan:
    found = [tuple(interpretation) for interpretation in interpretations if interpretation]
    is_large = any(
        isinstance(step, c.Add) and step.item.quantity > LARGEST_UNCONFIRMED_QUANTITY
        for steps in found
        for step in steps
    )
    if len(found) == 1 and is_sure and not is_large:
        return c.Plan(commands=found[0])
    return c.Plan(interpretations=tuple(found[:MOST_DISHES_FOR_A_NAME]))
