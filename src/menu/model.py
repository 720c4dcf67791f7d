"""A menu as it was read. Published menus are stored in this shape."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, ConfigDict

Level = Literal["contains", "may_contain", "removable", "usually"]
"""How surely an allergen is in a dish. Each of them stops the dish being offered."""

Basis = Literal["declared", "name", "description", "part"]
"""Where that is known from: the file's allergen data, the dish's words, or a dish that a set names."""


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
    prices: tuple[Price, ...] = ()
    marks: tuple[Mark, ...] = ()
    covers: frozenset[str] = frozenset()
    """The allergens that the file has data on for this dish: "not declared" if unmarked, where others are "no data"."""
    diets: frozenset[str] = frozenset()
    """Diets that the file says it suits: "vegetarian", "vegan"."""
    unsuited_diets: frozenset[str] = frozenset()
    """Diets that the file says it does not suit."""
    spicy: bool | None = None
    """None where the file has no column for it."""
    details: tuple[tuple[str, str], ...] = ()
    """Other things that a guest may ask, as (heading, cell): calories, portion, origin."""
    sold_out: bool = False


class Menu(Frozen):
    dishes: tuple[Dish, ...]
    currency: str = ""
    """An ISO code such as "KRW", a sign that several countries use such as "$", or empty where the file doesn't say."""
    facts: dict[str, dict[str, str]] = {}
    """The restaurant's facts, by topic ("name", "hours", "wifi", "parking", any other) and then by language."""
    problems: tuple[str, ...] = ()
    """What the owner should look at: rows skipped and why, allergens described but not declared."""
