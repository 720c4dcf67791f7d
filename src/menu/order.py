"""A party's order and its total. Orders are stored in threads."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from .model import AddOn, Dish, Frozen, Price

MOST_OF_A_DISH = 999
MOST_LINES = 100

Name = Annotated[str, AfterValidator(lambda name: name[:300])]
Names = Annotated[tuple[Name, ...], Field(max_length=100)]
Quantity = Annotated[int, Field(ge=1, le=MOST_OF_A_DISH)]
Diner = Literal["", "son", "daughter", "child", "partner", "mother", "father", "sibling", "friend", "companion"]


class Serving(Frozen):
    dish: Name
    quantity: Quantity = 1
    size: Name = ""
    variant: Name = ""
    add_ons: Names = ()
    without: Names = ()
    diner: Diner = ""
    despite: SkipJsonSchema[Names] = ()
    """The party's allergies and diets that, as the guest has confirmed, don't apply to whoever eats this."""


class OrderLine(Serving):
    id: int


class Order(Frozen):
    lines: tuple[OrderLine, ...] = ()
    """The most recently changed line comes last."""
    last_id: int = 0
    """Ids are never used twice, so a button from an earlier reply can't change another dish."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        if not isinstance(stored, list):
            return stored
        lines = [
            {
                "id": id_,
                "dish": item["keys"][0],
                "quantity": item.get("quantity", 1),
                "size": " ".join(item.get("size", ())),
            }
            for id_, item in enumerate(stored, 1)
        ]
        return {"lines": lines, "last_id": len(lines)}

    def line(self, id_: int) -> OrderLine | None:
        return next((line for line in self.lines if line.id == id_), None)

    def count(self, dish: str) -> int:
        return sum(line.quantity for line in self.lines if line.dish == dish)

    def plus(self, serving: Serving) -> "Order":
        """Add a serving. If a line differs from it only in quantity, the two are merged."""
        fields = {name: getattr(serving, name) for name in Serving.model_fields}
        same = next((line for line in self.lines if kind_of(line) == kind_of(serving)), None)
        if same:
            fields["quantity"] += same.quantity
        added = OrderLine.model_construct(id=same.id if same else self.last_id + 1, **fields)
        others = (line for line in self.lines if line is not same)
        return Order.model_construct(lines=(*others, added), last_id=max(self.last_id, added.id))

    def minus(self, line: OrderLine, quantity: int) -> "Order":
        left = [line.model_copy(update={"quantity": line.quantity - quantity})] if quantity < line.quantity else []
        return self.model_copy(update={"lines": (*(other for other in self.lines if other.id != line.id), *left)})


def kind_of(serving: Serving) -> tuple[object, ...]:
    """Return a key that is equal for servings that differ only in quantity."""
    sets = map(frozenset, (serving.add_ons, serving.without, serving.despite))
    return serving.dish, serving.size, serving.variant, serving.diner, *sets


def sizes_of(dish: Dish) -> dict[str, Price]:
    """Return a dish's prices by size name. A dish with one price has the size name ""."""
    if len(dish.prices) == 1:
        return {"": dish.prices[0]}
    labels = [price.label for price in dish.prices]
    sizes = {}
    for price in dish.prices:
        is_unique = price.label and labels.count(price.label) == 1
        sizes[price.label if is_unique else f"{price.label} {price.amount}".strip()] = price
    return sizes


def add_ons_of(dish: Dish, serving: Serving) -> list[AddOn]:
    return [add_on for add_on in dish.add_ons if add_on.name in serving.add_ons]


def unit_price(dish: Dish, serving: Serving) -> Decimal | None:
    """Return the price of one serving with its size and add-ons, or None if the menu lacks any of those prices."""
    base = sizes_of(dish).get(serving.size)
    if base is None:
        return None
    extras = [
        next((price.amount for price in add_on.prices if price.label in ("", base.label)), None)
        for add_on in add_ons_of(dish, serving)
    ]
    return None if None in extras else base.amount + sum(extra for extra in extras if extra)


def total_of(servings: Iterable[tuple[Dish, Serving]]) -> Decimal:
    """Return the total of the servings that have a price."""
    return sum(((unit_price(dish, serving) or Decimal(0)) * serving.quantity for dish, serving in servings), Decimal(0))
