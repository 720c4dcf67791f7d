"""The sheet that `menu import` writes."""

import csv
import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.errors import MenuError
from hansang.menu.reading import read_menu
from hansang.menu.reading.plain_sheet import HEADER
from tests.support.menu_files import declared

NAMES = [
    *("Small", "Total", "Price", "1", "Soup of the day (ask us)", "DESSERTS", "Name", "Monday", "Milk", "No", "X"),
    *("3. Pad Thai (V)", "Please try our pie.", "합계", "소", "〃", "Sides:", "Wings (6, 9, 12)", "A = milk"),
]


def sheet(folder, *rows, header=HEADER):
    with (Path(folder) / "menu.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, header)
        writer.writeheader()
        writer.writerows(rows)
    return read_menu([Path(folder)])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=8, unique=True),
    st.sets(st.sampled_from(HEADER[2:] + HEADER[:1])),
)
def test_every_row_is_its_dish_whatever_it_is_called_and_whichever_columns_are_empty(names, empty):
    cells = ["Lunch", "", "", "Large", "$1.25", "Hot; fresh (8, 10, 12)", "egg, 밀", "soy", "vegetarian", "", "yes"]
    row = dict(zip(HEADER, [*cells, "Is there milk; or fish?"], strict=True))
    row = {heading: cell for heading, cell in row.items() if heading not in empty}
    with tempfile.TemporaryDirectory() as folder:
        menu = sheet(folder, *({**row, "Name": name} for name in names))
    assert [dish.name for dish in menu.dishes] == names
    for dish in menu.dishes:
        assert (dish.category, dish.description) == (row.get("Section", ""), row.get("Description", ""))
        assert [(price.amount, price.label) for price in dish.prices] == [(Decimal("1.25"), row.get("Size", ""))] * (
            "Price" in row
        )
        marks = {mark.allergen for mark in dish.marks if mark.basis == "declared"}
        assert marks == {*["egg", "wheat"] * ("Allergens" in row), *["soy"] * ("May contain" in row)}
        assert (dish.sold_out, bool(dish.diets)) == ("Sold out" in row, "Diet" in row)


def test_sizes_other_names_and_notes_are_read(tmp_path):
    pizza = {"Section": "Pizza", "Name": "Funghi", "Other names": "풍기 / Mushroom", "Notes": "Add ham $2; Minimum 2"}
    menu = sheet(
        tmp_path,
        {"Notes": "Free water"},
        {**pizza, "Size": "Small", "Price": "$9"},
        {**pizza, "Size": "Large", "Price": "12.50 USD"},
        {"Notes": "Weekends only"},
        {"Name": "Tea", "Allergens": "none"},
    )
    funghi, tea = menu.dishes
    assert (funghi.aliases, funghi.minimum, funghi.add_ons[0].name) == (("풍기", "Mushroom"), 2, "ham")
    assert [(price.label, str(price.amount)) for price in funghi.prices] == [("Small", "9"), ("Large", "12.50")]
    assert (tea.category, tea.prices, funghi.hours, tea.hours) == ("", (), (), ())
    assert menu.notes == ("Free water", "Weekends only")


def test_remark_under_check_is_for_the_owner_alone(tmp_path):
    menu = sheet(tmp_path, {"Name": "Toast", "Price": "3", "Check": "Allergens: contains peanut?"})
    assert menu.problems == ('menu.csv, row 2: check "Toast". Allergens: contains peanut?',)
    assert "peanut" not in menu.dishes[0].model_dump_json()


def test_owner_may_delete_check_and_add_columns(tmp_path):
    row = {"Name": "Total", "Calories": "90", "Sesame": "yes"}
    [dish] = sheet(tmp_path, row, header=(*HEADER[:-1], "Calories", "Sesame")).dishes
    assert (dish.name, dish.details, declared(dish)) == ("Total", (("Calories", "90"),), "sesame")


def test_allergens_with_no_name_are_refused(tmp_path):
    with pytest.raises(MenuError, match="row 3: has allergens, but no name"):
        sheet(tmp_path, {"Name": "Toast"}, {"Allergens": "milk"})


def test_dishes_with_the_same_or_similar_names_stay_apart_even_with_no_price(tmp_path):
    rows = [("Kids", "Wrap", ""), ("Grill", "Wrap", "11"), ("Grill", "1+ 등심", "30"), ("Grill", "1++ 등심", "40")]
    menu = sheet(tmp_path, *(dict(zip(("Section", "Name", "Price"), row, strict=True)) for row in rows))
    assert [(d.category, d.name, "".join(str(price.amount) for price in d.prices)) for d in menu.dishes] == rows


@pytest.mark.parametrize("column", ["Section", "Name", "Description", "Notes"])
def test_a_warning_counts_in_whichever_column_it_is_typed(tmp_path, column):
    menu = sheet(tmp_path, {"Name": "Rice", "Price": "2"}, {column: "All dishes may contain sesame"})
    assert [(dish.name, [mark.allergen for mark in dish.marks]) for dish in menu.dishes] == [("Rice", ["sesame"])]


def test_an_added_column_of_ingredients_is_read(tmp_path):
    menu = sheet(tmp_path, {"Name": "Dip", "Ingredients": "tahini"}, header=[*HEADER, "Ingredients"])
    assert [mark.allergen for mark in menu.dishes[0].marks] == ["sesame"]


def test_a_price_that_a_spreadsheet_saved_with_an_exponent_is_not_ambiguous(tmp_path):
    menu = sheet(tmp_path, {"Name": "Tea", "Price": "2.5"}, {"Name": "Feast", "Price": "1.250E+02"})
    assert [dish.prices[0].amount for dish in menu.dishes] == [Decimal("2.5"), 125]
