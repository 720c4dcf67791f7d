"""Orders and sums that grow over several turns."""

from .protocol import Intent, Item, Request, Visit
from .reading import Reading


def is_a_sum(visit: Visit, said: Reading, intent: Intent, items: list[Item]) -> bool:
    """Whether a question of price, or a bare "two of those?", asks for a total."""
    follows_price = bool(visit.previous and visit.previous.intent in ("price", "total"))
    is_counted = any(item.quantity > 1 for item in items)
    if intent != "price":
        return intent == "check" and follows_price and is_counted
    dishes = [visit.catalog.by_key[key].dish for item in items for key in item.keys]
    # Nothing stands in the way of adding these up, and the sum shows each price too.
    is_plain = len(dishes) == len(items) and all(len(dish.prices) == 1 for dish in dishes)
    is_several = len(items) > 1 and bool(said.mentions) and (is_plain or bool(said.quantities) or said.says("all"))
    return is_counted or is_several or (follows_price and said.says("add"))


def with_earlier(visit: Visit, said: Reading, intent: Intent, items: list[Item]) -> list[Item]:
    """An order grows. So does the last sum, if the guest adds to it or answers "which size?"."""
    previous = visit.previous
    follows_sum = previous and previous.intent in ("price", "total", "order") and intent in ("total", "order")
    if previous and follows_sum and (visit.clarifying or said.says("add")):
        earlier = previous.items
    else:
        earlier = tuple(visit.order) if intent == "order" else ()
    merged, new = [], list(items)
    for old in earlier:
        answer = next((item for item in new if set(item.keys) & set(old.keys)), None)
        if answer is None:
            merged += [old] if len(old.keys) == 1 or visit.clarifying else []
            continue
        new.remove(answer)
        quantity = answer.quantity + old.quantity if said.says("add", "more") else answer.quantity
        keeps_count = visit.clarifying and answer.quantity == 1
        merged.append(answer.model_copy(update={"quantity": old.quantity if keeps_count else quantity}))
    return [*merged, *new]


def order_less(visit: Visit, said: Reading) -> Request | None:
    """The order or last sum without what the guest now takes off it, if they do."""
    unwanted = [*said.refused, *(said.mentions if said.says("cancel") else ())]
    dropped = {entry.key for mention in unwanted for entry in mention.entries}
    summed = visit.previous.items if visit.previous and visit.previous.intent == "total" else ()
    earlier = visit.order or summed
    kept = [item for item in earlier if dropped.isdisjoint(item.keys)]
    if len(kept) == len(earlier):
        return None
    instead = [said.item(mention) for mention in said.mentions if mention.entries and mention not in unwanted]
    return Request(intent="order" if visit.order else "total", items=(*kept, *instead))
