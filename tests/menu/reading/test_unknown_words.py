"""Words in allergen data that mean nothing known."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.menu.allergens import ALLERGENS, allowed, conflicts, label
from hansang.menu.guest import Guest
from hansang.menu.reading.attributes import parse_allergen_list
from tests.support.menu_files import declared, menu_of

ALLERGIC = Guest(allergies=("kiwi",))


def dish_with(folder, heading, cell, **files):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([["Dish", "Price", heading], ["Bowl", "9", cell]])
    return menu_of(folder, text.getvalue(), **files).dishes[0]


@pytest.mark.parametrize("heading", ["Allergens", "May contain", "Milk"])
@pytest.mark.parametrize("cell", ["pnut", "땅꽁", "???", "?", "see chef", "TBC", "¶¥Äá", "���", "egg pnut", "우유땅꽁"])
def test_unknown_word_rules_out_the_dish_only_for_guests_with_an_allergy(tmp_path, heading, cell):
    dish = dish_with(tmp_path, heading, cell)
    assert [conflict.is_unreadable for conflict in conflicts(dish, ALLERGIC)] == [True]
    assert allowed([dish], ALLERGIC) == []
    assert allowed([dish], Guest(avoids=("kiwi",), diets=("no_pork",))) == [dish]


@pytest.mark.parametrize(
    "text",
    ["Hearty. Contains: egg, pnut", "Contains pnut", "Rich (may contain pnut) and warm", "고소한 죽 (밀, 땅꽁 함유)"],
)
def test_unknown_word_counts_in_a_descriptions_statement_of_allergens(tmp_path, text):
    assert dish_with(tmp_path, "Description", text).unknown_allergens in [("pnut",), ("땅꽁",)]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("Allergens", cell) for cell in ("garlic, alcohol, 토마토", "Contains traces of nuts", "None known", "N/A")),
        ("Allergens", "Cereals containing gluten (wheat), milk powder, refined soya oil"),
        ("Allergens", "알류(가금류), 조개류(굴 포함), 밀함유"),
        ("Allergens", "대두. 이 제품은 메밀을 사용한 제품과 같은 제조시설에서 제조하고 있습니다."),
        ("Allergens", "Egg. If you have an allergy, please tell your server before ordering."),
        ("Description", "Contains a generous spoon of our smoky rub"),
        ("Description", "May contain bones"),
        ("Milk", "crispy onions"),
    ],
)
def test_foods_filler_and_prose_are_not_unknown(tmp_path, heading, cell):
    assert dish_with(tmp_path, heading, cell).unknown_allergens == ()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(sorted(ALLERGENS)), min_size=1, max_size=5),
    st.sampled_from(["en", "ko"]),
    st.sampled_from(["?", "qzxv", "꿹뷁"]),
    st.integers(0, 5),
)
def test_unknown_word_is_found_anywhere_in_a_list_and_hides_no_allergen(allergens, language, word, place):
    items = [label(allergen, language) for allergen in allergens]
    known = parse_allergen_list(", ".join(items), {})
    mixed = parse_allergen_list(", ".join([*items[:place], word, *items[place:]]), {})
    assert (known.unknown, mixed.unknown, mixed.levels) == ([], [word], known.levels)


def test_question_mark_beside_an_allergen_leaves_it_contained(tmp_path):
    dish = dish_with(tmp_path, "Allergens", "milk, ?")
    assert (declared(dish), dish.unknown_allergens) == ("milk", ("?",))


def test_mark_under_an_unknown_heading_of_a_chart_counts_until_the_heading_is_named(tmp_path):
    text = "Dish,Milk,Gnuts,Egg,Popular\nTart,,✓,✓,\nFlan,✓,,✓,✓"
    assert [dish.unknown_allergens for dish in menu_of(tmp_path, text).dishes] == [("Gnuts",), ()]
    tart, _ = menu_of(tmp_path, text, menu_toml='[columns]\nGnuts = "peanut"').dishes
    assert (declared(tart), tart.unknown_allergens) == ("egg peanut", ())


def test_owner_is_told_the_word_the_place_and_a_fix_that_works(tmp_path):
    [problem] = menu_of(tmp_path, "Dish,Price,Allergens\nBowl,9,pnut").problems
    assert problem.startswith('menu.csv, row 2: "pnut"') and "[legend]" in problem
    dish = dish_with(tmp_path, "Description", "Contains: pnut", menu_toml='[legend]\npnut = "peanut"')
    assert (declared(dish), dish.unknown_allergens) == ("peanut", ())


def test_unknown_word_reaches_sets_add_ons_and_similar_names(tmp_path):
    menu = menu_of(
        tmp_path,
        "Dish,Price,Description\nRelish,1,\nLunch Set,9,Relish and tea\nToast,3,Add relish $1\nHouse Pickles,2,",
        allergens_csv="Dish,Allergens\nRelish,mstrd\nHouse Pickle,mstrd",
    )
    dishes = {dish.name: dish for dish in menu.dishes}
    relish, lunch, toast, pickles = map(dishes.get, ("Relish", "Lunch Set", "Toast", "House Pickles"))
    assert {part.unknown_allergens for part in (relish, lunch, toast.add_ons[0], pickles)} == {("mstrd",)}
    assert toast.unknown_allergens == ()


@pytest.mark.parametrize("heading", ["Allergens", "Description"])
@pytest.mark.parametrize(
    ("text", "has_milk"),
    [
        ("Suitable for people with a milk allergy", False),
        ("Suitable for those with milk or egg allergies.", False),
        ("Safe for guests who are allergic to milk", False),
        ("Suitable for dairy allergy sufferers", False),
        ("우유 알레르기가 있는 분도 드실 수 있습니다", False),
        ("우유 알레르기가 있어도 안심하고 드실 수 있어요", False),
        ("Not suitable for people with a milk allergy", True),
        ("May not be suitable for people with a milk allergy", True),
        ("Unsuitable for milk allergies", True),
        ("We can't promise that it is suitable for people with a milk allergy", True),
        ("Suitable for people with a milk allergy if ordered plain", True),
        ("Suitable for people with a nut allergy, but contains milk", True),
        ("우유 알레르기가 있는 분께는 적합하지 않습니다", True),
        ("우유 알레르기가 있는 분은 드실 수 없습니다", True),
    ],
)
def test_assurance_declares_no_allergen_and_its_denial_does(tmp_path, heading, text, has_milk):
    assert bool(conflicts(dish_with(tmp_path, heading, text), Guest(allergies=("milk",)))) == has_milk
