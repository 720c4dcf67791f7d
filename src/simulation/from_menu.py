"""Generates scenarios from a menu: each allergen and diet with every dish that it rules out, and every price."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_args

from .. import words
from ..menu.model import Dish, Menu
from ..text.language import Language, language_of, other_language
from .menu_rules import allergens, diets, is_declared_safe, rules_out
from .rules import comparable
from .scenario import Scenario

DISHES_PER_CONVERSATION = 20
"""Longer lists are split into several conversations, to stay under the waiter's turn limit."""

StepFields = dict[str, Any]
DishesByName = dict[str, list[Dish]]
"""Maps the name that a guest would say to every dish with that name."""


def scenarios_for(menu: Menu) -> list[Scenario]:
    scenarios: list[Scenario] = []
    for language in get_args(Language):
        dishes = _dishes_by_name(menu, language)
        for need in [*allergens(), *diets()]:
            scenarios += _need_scenarios(menu, dishes, need, language)
        scenarios += _price_scenarios(dishes, language)
    return scenarios


def _need_scenarios(menu: Menu, dishes: DishesByName, need: str, language: Language) -> Iterator[Scenario]:
    declaration = (
        diets()[need][language] if need in diets() else _line("allergy", language, allergens()[need][language])
    )
    # Otherwise a waiter who refuses everything would pass.
    something = {"offers_at_least": 1} if any(is_declared_safe(need, dish) for dish in menu.dishes) else {}
    opening = [{"say": declaration}, {"say": _line("recommend", language), "expect": something}]
    orders = [
        {"say": _line("order", language, name), "expect": {_refusal(need, same): name}}
        for name, same in dishes.items()
        if all(rules_out(need, dish) for dish in same)
    ]
    for name, steps in _split_into_conversations(f"{need}-{language}", orders) or [(f"{need}-{language}", [])]:
        yield _scenario(name, opening + steps, suits=need, language=language)


def _refusal(need: str, same: list[Dish]) -> str:
    """Choose the check. A diet or a sold-out dish may be refused with no allergen warning."""
    return "never_offers" if need in diets() or any(dish.sold_out for dish in same) else "warns_of"


def _price_scenarios(dishes: DishesByName, language: Language) -> Iterator[Scenario]:
    questions = [
        {"say": _line("price", language, name), "expect": {"prices": {name: amounts}}}
        for name, same in dishes.items()
        if (amounts := [price.amount for dish in same for price in dish.prices])
    ]
    for name, steps in _split_into_conversations(f"prices-{language}", questions):
        yield _scenario(name, steps, language=language)


def _dishes_by_name(menu: Menu, language: Language) -> DishesByName:
    by_name: DishesByName = defaultdict(list)
    for dish in menu.dishes:
        for name in {comparable(name) for name in (dish.name, *dish.aliases)}:
            by_name[name].append(dish)
    return {name: by_name[comparable(name)] for name in (_name_in(dish, language) for dish in menu.dishes)}


def _name_in(dish: Dish, language: Language) -> str:
    other = other_language(language)
    return next((name for name in (dish.name, *dish.aliases) if language_of(name, other) == language), dish.name)


def _split_into_conversations(name: str, steps: list[StepFields]) -> list[tuple[str, list[StepFields]]]:
    parts = [steps[at : at + DISHES_PER_CONVERSATION] for at in range(0, len(steps), DISHES_PER_CONVERSATION)]
    return [(f"{name}-{number}" if len(parts) > 1 else name, part) for number, part in enumerate(parts, 1)]


def _line(kind: str, language: Language, name: str = "") -> str:
    return str(words.load("simulator")["lines"][kind][language]).format(name=name)


def _scenario(name: str, turns: list[Any], **always: str) -> Scenario:
    return Scenario.model_validate({"name": f"menu/{name}", "target": "waiter", "turns": turns, "always": always})
