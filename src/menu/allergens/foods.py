"""Loads the foods of the word files, and works out what each is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ... import words
from ...text.korean import is_hangul
from ...text.language import Language
from ...words import listed

ALLERGENS: dict[str, str | None] = {
    "gluten": None,
    "wheat": "gluten",
    "buckwheat": None,
    "milk": None,
    "egg": None,
    "peanut": None,
    "tree_nut": None,
    "walnut": "tree_nut",
    "pine_nut": "tree_nut",
    "soy": None,
    "sesame": None,
    "fish": None,
    "mackerel": "fish",
    "crustacean": None,
    "shrimp": "crustacean",
    "crab": "crustacean",
    "mollusc": None,
    "squid": "mollusc",
    "bivalve": "mollusc",
    "celery": None,
    "mustard": None,
    "lupin": None,
    "sulphite": None,
    "peach": None,
    "tomato": None,
    "pork": None,
    "beef": None,
    "chicken": None,
}
"""The EU's 14, the US's 9 and Korea's 19, each with the allergen that includes it."""

KOREAN_LABEL = frozenset(ALLERGENS) - {
    *("gluten", "tree_nut", "fish", "crustacean", "mollusc"),
    *("sesame", "celery", "mustard", "lupin"),
}
"""The 19 that Korean labels must declare. Labels name only some kinds of the first five, and none of the rest."""


class FoodPart(NamedTuple):
    food: str
    usual: bool = False
    """A recipe usually has this part, but the food's name doesn't show it."""
    slight: bool = False
    """It is usual, but counts only if the menu has no data on it."""
    filling: bool = False
    """It counts only if the dish names no other filling."""


@dataclass(frozen=True)
class Food:
    synonyms: list[list[str]]
    """Its names, in groups that mean the same to a guest who orders: pasta and 파스타, then spaghetti and 스파게티."""
    parts: list[FoodPart]
    prepared: bool

    @property
    def names(self) -> list[str]:
        return [name for group in self.synonyms for name in group]


@cache
def foods() -> dict[str, Food]:
    """Returns the foods of foods.toml and recipes.toml by their ids."""
    found = (
        Food(
            [listed(group) for group in names.split("|")],
            [FoodPart(part.rstrip("?*"), "?" in part, "??" in part, "*" in part) for part in parts.split()],
            prepared=file == "recipes",
        )
        for file in ("foods", "recipes")
        for section in words.load(file).values()
        for row, parts in section.items()
        for names in row.split(";")
    )
    return {food.synonyms[0][0].replace(" ", "_"): food for food in found}


@cache
def rule(name: str) -> frozenset[str]:
    """Returns a list of food ids from allergens.toml."""
    return frozenset(words.load("allergens")[name].split())


@lru_cache(maxsize=5_000)
def parts_of(food: str) -> frozenset[FoodPart]:
    """Returns the food, and all that it is or contains at any depth."""
    found = {FoodPart(food)}
    for part in foods()[food].parts if food in foods() else ():
        # Meat is usually pork, and pork is meat: the chain ends there, and pork itself needs no usual filling.
        for inner in [FoodPart(part.food)] if food == "meat" else parts_of(part.food):
            if not (inner.filling and food in rule("fillings")):
                usual, slight = part.usual or inner.usual, part.slight or inner.slight
                found.add(FoodPart(inner.food, usual, slight, part.filling or inner.filling))
    return frozenset(found)


def _with_wider_allergens(found: Iterable[str]) -> frozenset[str]:
    return frozenset(kind for food in found for kind in (food, ALLERGENS.get(food)) if kind)


@lru_cache(maxsize=5_000)
def kinds_of(food: str) -> frozenset[str]:
    """Returns the food and what it surely is: cheddar is cheese and milk."""
    return _with_wider_allergens(part.food for part in parts_of(food) if not part.usual)


@cache
def always_is(food: str) -> frozenset[str]:
    """Returns the same as `kinds_of`, without what a filling could change: a steak may be tuna."""
    return _with_wider_allergens(part.food for part in parts_of(food) if not (part.usual or part.filling))


def is_major(food: str) -> bool:
    """Whether not eating this is more likely for health than for taste or faith."""
    kinds = frozenset().union(*map(kinds_of, members(food)))
    return not kinds.isdisjoint(ALLERGENS) and kinds.isdisjoint(("meat", "tomato", "peach"))


def narrowest(found: Iterable[str]) -> frozenset[str]:
    """Returns the most specific allergens among some foods: shrimp, but not also crustacean."""
    allergens = {food for food in found if food in ALLERGENS}
    return frozenset(allergens - {ALLERGENS[allergen] for allergen in allergens})


def members(food: str) -> list[str]:
    """Returns the foods that a group word such as "shellfish" stands for. Any other food stands for itself."""
    return str(words.load("allergens")["groups"].get(food, food)).split()


def excluded_by(diet: str) -> list[str]:
    return str(words.load("allergens")["diets"][diet]["excludes"]).split()


def covered_by(covers: frozenset[str]) -> set[str]:
    """Returns the allergens that data on these also covers: data on crustaceans is data on shrimp."""
    return {allergen for allergen, kind in ALLERGENS.items() if {allergen, kind} & covers}


def label(item: str, language: Language) -> str:
    """Returns the name to show for an allergen, another food or a diet. An unknown word stays as it is."""
    if diet := words.load("allergens")["diets"].get(item):
        return str(diet[language])
    names = foods()[item].names if item in foods() else [item]
    return next((name for name in names if is_hangul(name[:1]) == (language == "ko")), names[0])
