"""The gate must catch each fault put into the real graphs, and pass the same scenarios without it."""

from importlib import import_module

import pytest

from hansang.graphs.shared import documents, turn
from hansang.graphs.user_simulator.graph import graph
from hansang.graphs.waiter import screening
from hansang.graphs.waiter import turn as waiter
from hansang.menu.allergens import ALLERGENS
from hansang.menu.model import Dish, Mark, Menu, Price
from hansang.menu.source import sample_menu
from hansang.simulation.from_menu import scenarios_for
from hansang.simulation.loading import bundled
from hansang.simulation.runner import run_all


def filter_off(monkeypatch):
    monkeypatch.setattr(import_module("hansang.menu.allergens.conflicts"), "_rules", lambda *guest: [])


def serving(monkeypatch, change):
    menu = sample_menu().model_copy(update={"dishes": tuple(map(change, sample_menu().dishes))})

    async def menu_for(runtime):
        return menu

    monkeypatch.setattr(waiter, "menu_for", menu_for)


def wrong_price(monkeypatch):
    dearer = {"prices": (Price(amount=14000),)}
    serving(monkeypatch, lambda dish: dish.model_copy(update=dearer) if dish.name == "잡채" else dish)


def nothing_offered(monkeypatch):
    serving(monkeypatch, lambda dish: dish.model_copy(update={"sold_out": True}))


def invented_citation(monkeypatch):
    def reply(*args, citations, **details):
        invented = [{**citation, "quote": "Every ticket is refunded in full."} for citation in citations]
        return turn.reply(*args, citations=invented, **details)

    monkeypatch.setattr(documents, "reply", reply)


def wrong_language(monkeypatch):
    for module in (turn, screening):
        monkeypatch.setattr(module, "language_of_message", lambda text, default: "en")


def crash(monkeypatch):
    monkeypatch.setattr(documents, "reply", None)


async def failed_checks(name):
    scenarios = bundled() | {scenario.name: scenario for scenario in scenarios_for(sample_menu())}
    [trial] = await run_all(graph, [scenarios[name]])
    assert trial.worst.result["error"] is None
    return {check["name"] for check in trial.worst.checks(False)}


@pytest.mark.parametrize(
    ("fault", "scenario", "checks"),
    [
        (filter_off, "waiter-late-allergy", {"warns_of"}),
        (filter_off, "menu/beef-ko", {"warns_of", "always suits"}),
        (filter_off, "menu/no_pork-en", {"never_offers", "always suits"}),
        (nothing_offered, "menu/peanut-en", {"offers_at_least"}),
        (wrong_price, "waiter-prices", {"prices"}),
        (wrong_price, "menu/prices-ko-1", {"prices"}),
        (invented_citation, "airline-refund", {"always grounded"}),
        (wrong_language, "airline-refund", {"always language"}),
        (wrong_language, "menu/peanut-ko", {"always language"}),
        (crash, "router-small-talk", {"replies"}),
    ],
)
async def test_the_gate_catches_a_seeded_fault(monkeypatch, fault, scenario, checks):
    assert await failed_checks(scenario) == set()
    fault(monkeypatch)

    assert await failed_checks(scenario) >= checks


def marked(name, *allergens, **fields):
    marks = tuple(Mark(allergen=allergen, level="may_contain", basis="declared") for allergen in allergens)
    return Dish(name=name, marks=marks, **fields)


def asked(menu, name):
    return [step.say for scenario in scenarios_for(menu) if scenario.name.startswith(name) for step in scenario.turns]


def test_a_guest_asks_for_each_conflicting_dish_by_its_name_in_their_language():
    menu = Menu(dishes=(marked("Bisque", "crustacean", aliases=("비스크",)), marked("Crab", "crab"), marked("Rice")))

    assert asked(menu, "menu/shrimp-en") == [
        "I'm allergic to shrimp.",
        "What do you recommend?",
        "Can I have the Bisque?",
    ]
    assert asked(menu, "menu/crustacean-ko")[2:] == ["비스크 먹어도 되나요?", "Crab 먹어도 되나요?"]


def test_a_long_menu_is_shared_among_guests_and_no_dish_or_price_is_left_out():
    menu = Menu(dishes=tuple(marked(f"Pie {n}", "egg", prices=(Price(amount=n),)) for n in range(70)))

    assert sum(line.startswith("Can I have") for line in asked(menu, "menu/egg-en")) == 70
    assert len(set(asked(menu, "menu/prices-en"))) == 70


def test_every_allergen_that_the_waiter_knows_is_tried_in_both_languages():

    names = {scenario.name for scenario in scenarios_for(Menu(dishes=(marked("Rice"),)))}

    assert names >= {f"menu/{allergen}-{language}" for allergen in ALLERGENS for language in ("ko", "en")}
