import unicodedata
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang import words
from hansang.menu.allergens import (
    ALLERGENS,
    OtherLanguage,
    allergen_label,
    allergens_in,
    allergens_named,
    conflicts,
    hear,
    other_language_of,
)
from hansang.menu.allergens.foods import foods
from hansang.menu.guest import Guest
from hansang.menu.model import Dish
from tests.support.labelled import place_of, read_cases

CASES = read_cases(Path(__file__).with_name("other_languages.txt"))
LANGUAGES = get_args(OtherLanguage)
quick = settings(max_examples=100, deadline=None, derandomize=True)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("case", CASES, ids=place_of)
def test_allergies_are_detected_in_their_language(case, form):
    text = unicodedata.normalize(form, case.text)
    declared = hear(text, Guest())
    found = {other_language_of(text) or "none", *declared.guest.allergies, *"?" * declared.unnamed}
    assert found == set(case.expected.split())


def test_no_name_of_a_food_is_taken_for_another_language():
    assert [name for food in foods().values() for name in food.names if other_language_of(name)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_allergen_has_a_name_that_means_it_alone(language):
    names = words.load("other_languages")[language]["foods"]
    assert names.keys() - foods().keys() <= {"none"}
    for allergen in ALLERGENS:
        assert allergens_in(allergen_label(allergen, language), language) == (allergen,)


def test_a_food_with_no_foreign_name_keeps_its_english_label():
    assert [allergen_label(item, "ja") for item in ("egg", "spring_onion")] == ["卵", "spring onion"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("noci, uova", "tree_nut egg"),
        ("Erdnüsse", "peanut"),
        ("卵・乳・えび", "egg milk shrimp"),
        ("花生、牛奶", "peanut milk"),
        ("Đậu phộng, tôm, cá", "peanut shrimp fish"),
        ("Œufs, blé", "egg wheat"),
        ("Tom, CA, lemon rind, so, me", ""),
    ],
)
def test_a_menus_cells_name_allergens_in_other_languages(text, named):
    assert allergens_named(text) == set(named.split())


@pytest.mark.parametrize(
    ("name", "holds", "lacks"),
    [
        ("Nudeln mit Erdnusssauce", "peanut", "tree_nut"),
        ("海老のごま和え", "sesame", "fish"),
        ("鱿鱼炒鸡蛋", "egg", "chicken"),
        ("Noix de Saint-Jacques", "bivalve", "tree_nut"),
    ],
)
def test_a_dishs_name_shows_allergens_in_other_languages(name, holds, lacks):
    assert [found.item for found in conflicts(Dish(name=name), Guest(allergies=(holds, lacks)))] == [holds]


@quick
@given(st.sampled_from(CASES), st.text(max_size=20), st.booleans())
def test_a_line_in_another_language_takes_nothing_back(case, noise, asked_which):
    guest = Guest(allergies=tuple(ALLERGENS), avoids=("onion",), diets=("vegan",))
    assert not hear(f"{case.text} {noise}", guest, asked_which).taken_back
