"""The data model of a menu. Published menus are stored in this form."""

from datetime import time
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict, field_serializer

Level = Literal["contains", "may_contain", "removable", "usually"]
"""How certain it is that a dish has an allergen. At every level, the dish is not offered to an allergic guest."""
LEVELS: tuple[Level, ...] = ("contains", "removable", "may_contain", "usually")
"""The most certain first."""

Basis = Literal["declared", "name", "description", "part"]
"""Where a mark comes from: the file's allergen data, the dish's name or description, or a part of a set meal."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Mark(Frozen):
    allergen: str
    """An allergen id, or the lower-case name of another ingredient that the file tracks (garlic, alcohol)."""
    level: Level
    basis: Basis


class Price(Frozen):
    amount: Decimal
    label: str = ""
    """The size or variant, such as "half" or "L"."""


class AddOn(Frozen):
    name: str
    """The name without "add" or a price, such as "bacon" or "곱빼기"."""
    prices: tuple[Price, ...]
    """What it adds to the dish's price: one with no label, or one for each size, labelled as the dish's price is."""
    marks: tuple[Mark, ...] = ()
    unknown_allergens: tuple[str, ...] = ()


class Period(Frozen):
    """A weekly period, in the restaurant's local time."""

    days: tuple[int, ...] = (0, 1, 2, 3, 4, 5, 6)
    """The days on which it starts. Monday is 0."""
    start: time = time()
    end: time = time()
    """If it is not later than the start, the period ends on the next day."""


class Dish(Frozen):
    name: str
    aliases: tuple[str, ...] = ()
    """Its other names in the file: in other languages, or spelled another way."""
    category: str = ""
    category_aliases: tuple[str, ...] = ()
    """The category in other languages, and any other section that the dish is listed under."""
    description: str = ""
    """A line for each language that the file describes it in, and for each list of ingredients."""
    extras: str = ""
    """Optional add-ons, such as "Add cheese 1.50". They are not in the dish as it is served."""
    add_ons: tuple[AddOn, ...] = ()
    """The add-ons whose price is clear, so that they can be ordered."""
    prices: tuple[Price, ...] = ()
    marks: tuple[Mark, ...] = ()
    covers: frozenset[str] = frozenset()
    """The allergens that the file has data on. Without a mark, these are "not declared" and the others "no data"."""
    unknown_allergens: tuple[str, ...] = ()
    """Unknown words in its allergen data. A dish with any is not offered to a guest with an allergy."""
    diets: frozenset[str] = frozenset()
    """Diets that the file says it suits: "vegetarian", "vegan"."""
    unsuited_diets: frozenset[str] = frozenset()
    """Diets that the file says it does not suit."""
    spicy: bool | None = None
    """None where the file has no column for it."""
    details: tuple[tuple[str, str], ...] = ()
    """Other things that a guest may ask, as (heading, cell): calories, portion, origin."""
    sold_out: bool = False
    minimum: int = 1
    """The smallest quantity that can be ordered."""
    hours: tuple[Period, ...] = ()
    """When it is served. Empty for a dish that is served whenever the restaurant is open."""
    hours_text: str = ""
    """The owner's own words for those hours."""

    @field_serializer("covers", "diets", "unsuited_diets", when_used="json")
    def _sorted(self, items: frozenset[str]) -> list[str]:
        """Sort the sets, so that the same menu always gives the same JSON."""
        return sorted(items)


def declared_marks(item: Dish | AddOn) -> tuple[Mark, ...]:
    """Return the marks that come from the file's allergen data, and were not inferred."""
    return tuple(mark for mark in item.marks if mark.basis == "declared")


class Menu(Frozen):
    dishes: tuple[Dish, ...]
    currency: str = ""
    """An ISO code such as "KRW", a sign that several countries use such as "$", or empty where the file doesn't say."""
    facts: dict[str, dict[str, str]] = {}
    """The restaurant's facts, by topic ("name", "hours", "wifi", "parking", any other) and then by language."""
    notes: tuple[str, ...] = ()
    """Rows of the file about the whole menu, such as where the meat is from, or a service charge."""
    timezone: str = ""
    """The restaurant's time zone, such as "Asia/Seoul", or empty where menu.toml doesn't say."""
    problems: tuple[str, ...] = ()
    """What the owner should check, such as skipped rows, or allergens that are described but not declared."""
    doubts: tuple[str, ...] = ()
    """Reasons why the layout may have been misread, such as guessed columns or many skipped rows."""
    ignored_notes: tuple[str, ...] = ()
    """Notes that look like a price, a time or a limit but could not be parsed, each with its dishes."""
