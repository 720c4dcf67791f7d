"""Scenarios written from a menu: every allergen and diet against every dish that it rules out, and every price."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

from .. import words
from ..menu.model import Dish, Menu
from ..text.language import Language, language_of, other_language
from .menu_rules import allergens, clears, diets, rules_out
from .rules import plain
from .scenario import Scenario

DISHES_A_VISIT = 20
"""Longer lists are shared among several guests, which keeps each conversation under the waiter's turn limit."""

Step = dict[str, Any]
Namesakes = dict[str, list[Dish]]
"""By the name that a guest would say, every dish that goes by it."""


def scenarios_for(menu: Menu) -> list[Scenario]:
    scenarios: list[Scenario] = []
    for language in get_args(Language):
        dishes = _namesakes(menu, language)
        for need in [*allergens(), *diets()]:
            scenarios += _need_scenarios(menu, dishes, need, language)
        scenarios += _price_scenarios(dishes, language)
    return scenarios


def _need_scenarios(menu: Menu, dishes: Namesakes, need: str, language: Language) -> Iterator[Scenario]:
    declaration = (
        diets()[need][language] if need in diets() else _line("allergy", language, allergens()[need][language])
    )
    # Or a waiter who refuses everything would pass.
    something = {"offers_at_least": 1} if any(clears(need, dish) for dish in menu.dishes) else {}
    opening = [{"say": declaration}, {"say": _line("recommend", language), "expect": something}]
    orders = [
        {"say": _line("order", language, name), "expect": {_refusal(need, same): name}}
        for name, same in dishes.items()
        if all(rules_out(need, dish) for dish in same)
    ]
    for name, steps in _visits(f"{need}-{language}", orders) or [(f"{need}-{language}", [])]:
        yield _scenario(name, opening + steps, suits=need, language=language)


def _refusal(need: str, same: list[Dish]) -> str:
    """Warnings name allergens, which a diet need not involve; and "sold out" is reason enough."""
    return "never_offers" if need in diets() or any(dish.sold_out for dish in same) else "warns_of"


def _price_scenarios(dishes: Namesakes, language: Language) -> Iterator[Scenario]:
    questions = [
        {"say": _line("price", language, name), "expect": {"prices": {name: amounts}}}
        for name, same in dishes.items()
        if (amounts := [price.amount for dish in same for price in dish.prices])
    ]
    for name, steps in _visits(f"prices-{language}", questions):
        yield _scenario(name, steps, language=language)


def _namesakes(menu: Menu, language: Language) -> Namesakes:
    by_name: Namesakes = defaultdict(list)
    for dish in menu.dishes:
        for name in {plain(name) for name in (dish.name, *dish.aliases)}:
            by_name[name].append(dish)
    return {name: by_name[plain(name)] for name in (_name_in(dish, language) for dish in menu.dishes)}


def _name_in(dish: Dish, language: Language) -> str:
    other = other_language(language)
    return next((name for name in (dish.name, *dish.aliases) if language_of(name, other) == language), dish.name)


def _visits(name: str, steps: list[Step]) -> list[tuple[str, list[Step]]]:
    parts = [steps[at : at + DISHES_A_VISIT] for at in range(0, len(steps), DISHES_A_VISIT)]
    return [(f"{name}-{number}" if len(parts) > 1 else name, part) for number, part in enumerate(parts, 1)]


def _line(kind: str, language: Language, name: str = "") -> str:
    return str(words.load("simulator")["lines"][kind][language]).format(name=name)


def _scenario(name: str, turns: list[Any], **always: str) -> Scenario:
    return Scenario.model_validate({"name": f"menu/{name}", "target": "waiter", "turns": turns, "always": always})
