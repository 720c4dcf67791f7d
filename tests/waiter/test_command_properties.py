"""Whatever commands arrive, the total is right and no dish that conflicts is offered or slips into the order."""

import asyncio
import os
from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.graphs import Thread
from tests.support.waiter import add, need, offered

# The truth is written here, and the menu file is made from it.
PRICES = {
    "Alder Bowl": {"": "7.25"},
    "Birch Plate": {"Small": "9.10", "Large": "13.30"},
    "Cedar Pot": {"": "4.05"},
    "Dogwood Cup": {"": "2.00"},
    "Elm Platter": {"": "30.00"},
}
ADD_ONS = {"Alder Bowl": {"shrimp": "3.50", "basil": "0.45"}, "Birch Plate": {"egg": "1.20"}}
HOLDS = {
    "Alder Bowl": {"soy"},
    "Birch Plate": {"milk", "soy"},
    "Cedar Pot": {"peanut"},
    "Dogwood Cup": set(),
    "Elm Platter": set(),
}
NOTES = {"Cedar Pot": "Minimum 2", "Elm Platter": "Sold out"}

dishes = st.sampled_from([*PRICES, "Fir Dish"])
allergens = st.sampled_from(["soy", "milk", "peanut", "shrimp", "egg"])
lines, counts = st.integers(0, 5), st.integers(1, 4)
items = st.builds(
    lambda dish, quantity, size, add_ons: add(dish, quantity, size=size, add_ons=add_ons)["item"],
    dishes,
    counts,
    st.sampled_from(["", "", "Small", "Large"]),
    st.lists(st.sampled_from(["shrimp", "basil", "egg"]), max_size=2),
)
commands = st.one_of(
    *[st.fixed_dictionaries({"kind": st.just("add"), "item": items})] * 3,
    st.fixed_dictionaries({"kind": st.just("replace"), "line": lines, "quantity": st.none() | counts, "item": items}),
    st.fixed_dictionaries({"kind": st.just("set"), "line": lines, "quantity": st.integers(0, 4)}),
    st.fixed_dictionaries({"kind": st.just("remove"), "line": lines, "quantity": st.none() | counts}),
    st.fixed_dictionaries({"kind": st.just("price"), "items": st.lists(items, max_size=2)}),
    st.fixed_dictionaries({"kind": st.just("ask"), "dishes": st.lists(dishes, max_size=2)}),
    st.fixed_dictionaries({"kind": st.just("find"), "picks": st.lists(dishes, max_size=2), "many": st.booleans()}),
    st.sampled_from([{"kind": "clear"}, {"kind": "send"}, {"kind": "show_order", "split": 3}]),
    st.builds(need, allergens),
)
turns = st.lists(commands, min_size=1, max_size=3) | st.integers(0, 2)
"""Commands, or which of the last reply's choices to tap."""


@pytest.fixture(scope="module")
def menu(tmp_path_factory):
    rows = ["Name,Price,Allergens,Notes"]
    for dish, prices in PRICES.items():
        price = " / ".join(f"{size} ${amount}".strip() for size, amount in prices.items())
        notes = NOTES.get(dish) or ", ".join(f"add {name} ${amount}" for name, amount in ADD_ONS.get(dish, {}).items())
        rows.append(f'{dish},{price},"{", ".join(sorted(HOLDS[dish])) or "none"}","{notes}"')
    path = tmp_path_factory.mktemp("menu") / "menu.csv"
    path.write_text("\n".join(rows))
    with patch.dict(os.environ, HANSANG_MENU=str(path)):
        yield


def price_of(line):
    prices, extras = PRICES[line["name"]], ADD_ONS.get(line["name"], {})
    [size] = [option for option in line["options"] if option in prices] or [""]
    return Decimal(prices[size]) + sum(Decimal(extras[option]) for option in line["options"] if option != size)


@settings(max_examples=120)
@given(st.lists(turns, min_size=3, max_size=8))
def test_no_sequence_of_commands_gives_a_wrong_total_or_offers_a_conflicting_dish(menu, conversation):
    async def converse():
        thread, allergies, confirmed, choices = Thread("waiter"), set(), set(), []
        for turn in conversation:
            if isinstance(turn, int):
                turn = choices[turn]["commands"] if turn < len(choices) else [{"kind": "show_order"}]
            allergies |= {command["item"] for command in turn if command["kind"] == "note_need"}
            chosen = [command["item"] for command in turn if command["kind"] in ("add", "replace")]
            confirmed |= {(item["dish"], allergen) for item in chosen for allergen in item.get("despite", ())}

            answer = await thread.tap(*turn)

            order, choices = answer["order"]["lines"], answer["choices"]
            assert Decimal(answer["order"]["total"]) == sum(price_of(line) * line["quantity"] for line in order)
            assert not any(HOLDS[dish] & allergies or dish == "Elm Platter" for dish in offered(answer))
            for line in order:
                held = (HOLDS[line["name"]] | set(line["options"])) & allergies
                assert {(line["name"], allergen) for allergen in held} <= confirmed
                assert line["quantity"] > 0 and line["name"] != "Elm Platter"

    asyncio.run(converse())
