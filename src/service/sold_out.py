"""The dishes that staff have marked as sold out. Each is an item of its own, so two screens can't undo each other."""

from langgraph.store.base import BaseStore

from .records import Record, digest, items_in


class SoldOut(Record):
    dish: str
    """Its key in the menu's catalog."""


async def marked(store: BaseStore, restaurant: str) -> frozenset[str]:
    return frozenset(SoldOut.model_validate(item.value).dish for item in await items_in(store, _namespace(restaurant)))


async def mark(store: BaseStore, restaurant: str, dish: str, *, is_sold_out: bool) -> None:
    if is_sold_out:
        await store.aput(_namespace(restaurant), digest(dish), SoldOut(dish=dish).stored(), index=False)
    else:
        await store.adelete(_namespace(restaurant), digest(dish))


def _namespace(restaurant: str) -> tuple[str, ...]:
    return "service", "sold_out", digest(restaurant)
