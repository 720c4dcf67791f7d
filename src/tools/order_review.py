"""Checking the order at the start of each turn: the menu may have changed, or an allergy been told late."""

from dataclasses import replace

from ..menu.order import Order, sizes_of
from ..menu.queries.vocabulary import vocabulary
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.replies import allergen_text
from ..reasoning.waiter.replies.draft import Draft
from ..reasoning.waiter.replies.labels import serving_text
from ..reasoning.waiter.replies.templates import paragraph
from ..text.normalizing import folded
from .bill import total_text
from .order import ask_if_for_someone_else, unmet_needs


def on_the_menu(turn: TurnContext) -> Order:
    """The lines whose dish, size and add-ons the menu still has."""
    lines = []
    for line in turn.order.lines:
        if entry := turn.catalog.by_key.get(line.dish):
            sizes = list(sizes_of(entry.dish)) or [""]
            if line.size in sizes:
                sizes = [line.size]
            else:
                # Threads of format 1 hold the guest's words for a size.
                said = set(line.size.split())
                shared = {size: len(said.intersection(vocabulary().terms_in(folded(size)))) for size in sizes}
                sizes = [size for size in sizes if shared[size] == max(shared.values())]
            amounts = {price.amount for size, price in sizes_of(entry.dish).items() if size in sizes}
            if len(amounts) <= 1 and set(line.add_ons) <= {add_on.name for add_on in entry.dish.add_ons}:
                lines.append(line.model_copy(update={"size": sizes[0]}))
    return turn.order.model_copy(update={"lines": tuple(lines)})


def review_order(turn: TurnContext) -> Draft | None:
    """Take off what can no longer be had, and say so. Other needs than allergies only show as warnings."""
    say, order = turn.say, on_the_menu(turn)
    kept = {line.id for line in order.lines}
    remarks = [say("left_the_menu", dish=line.dish) for line in turn.order.lines if line.id not in kept]
    named, put_back = [], []
    for line in order.lines:
        entry = turn.catalog.by_key[line.dish]
        unmet = unmet_needs(turn, entry, line)
        if allergic := [conflict for conflict in unmet if conflict.reason == "allergy"]:
            remarks.append(
                say("taken_off_for", items=serving_text(turn, line), reasons=allergen_text.reasons(say, allergic))
            )
            despite = [*line.despite, *(conflict.item for conflict in unmet)]
            put_back.append(c.Add(item=c.Item.like(line, despite=despite)))
        elif entry.dish.sold_out or (turn.service.table and not turn.is_available(entry)):
            remarks += [allergen_text.unavailable(turn, entry), say("taken_off", items=serving_text(turn, line))]
        else:
            continue
        named.append(entry.key)
        order = order.minus(line, line.quantity)
    if not remarks:
        return None
    text = paragraph(*remarks, total_text(replace(turn, order=order)))
    draft = Draft(text=text, question=say("ask_instead"), named=tuple(named), order=order)
    return ask_if_for_someone_else(draft, put_back, turn)
