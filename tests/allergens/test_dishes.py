from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.menu.allergens import (
    ALLERGENS,
    KOREAN_LABEL,
    Conflict,
    allergens_named,
    allowed,
    conflicts,
    foods_in,
    foods_of,
    label,
    other_language_of,
    undeclared,
    unknowns,
    with_inferred_marks,
)
from hansang.menu.allergens.foods import foods
from hansang.menu.guest import Guest
from hansang.menu.model import Dish, Mark
from tests.support.labelled import place_of, read_cases

CASES = read_cases(Path(__file__).with_name("dishes.txt"))
LEVELS = ("contains", "may_contain", "removable", "usually")
quick = settings(max_examples=50, deadline=None, derandomize=True)

allergens = st.sampled_from(sorted(ALLERGENS))
wording = st.lists(
    st.sampled_from([*(case.text for case in CASES), "vegan", "gluten-free", "no", "없는", "set", "+"]),
    max_size=3,
).map(" ".join)
dishes = st.builds(
    Dish,
    name=wording,
    description=wording,
    category=wording,
    marks=st.lists(st.builds(Mark, allergen=allergens, basis=st.just("declared")), max_size=3).map(tuple),
    covers=st.frozensets(allergens),
    diets=st.frozensets(st.just("vegan")),
    unsuited_diets=st.frozensets(st.just("vegetarian")),
)
guests = st.builds(
    Guest,
    allergies=st.lists(allergens | st.sampled_from(["garlic", "cashew", "range"]), max_size=3).map(tuple),
    avoids=st.lists(st.sampled_from(["cheese", "mushroom"]), max_size=1).map(tuple),
    diets=st.lists(st.sampled_from(["vegan", "no_pork"]), max_size=1).map(tuple),
)


def declaring(name, *marked, level="contains", **fields):
    return Dish(name=name, marks=tuple(Mark(allergen=a, level=level, basis="declared") for a in marked), **fields)


def rules_out(item, dish):
    return bool(conflicts(dish, Guest(allergies=(item,))))


@pytest.mark.parametrize("case", CASES, ids=place_of)
def test_dishes_words_show_what_they_are_labelled_with(case):
    name, _, description = case.text.partition("|")
    dish = Dish(name=name.strip(), description=description.strip())
    expected = {item.lstrip("-"): not item.startswith("-") for item in case.expected.split()}
    assert {item: rules_out(item, dish) for item in expected} == expected
    assert not other_language_of(case.text)


def test_the_food_files_name_each_food_once_and_no_unknown_part():
    assert [name for name, n in Counter(n for food in foods().values() for n in food.names).items() if n > 1] == []
    assert {part.food for food in foods().values() for part in food.parts} <= foods().keys()
    assert all(allergens_named(label(a, language)) == {a} for a in ALLERGENS for language in ("en", "ko"))
    assert len(KOREAN_LABEL) == 19


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("밀, 대두", "wheat soy"),
        ("메밀, 땅콩", "buckwheat peanut"),
        ("난류(가금류)", "egg"),
        ("조개류(굴, 전복)", "bivalve"),
        ("게,새우", "crab shrimp"),
        ("SHELLFISH", "crustacean mollusc"),
        ("Tree Nuts", "tree_nut"),
        ("Sulphur dioxide", "sulphite"),
        ("Price", ""),
    ],
)
def test_headings_and_cells_name_their_allergens(text, named):
    assert allergens_named(text) == set(named.split())


def test_a_plain_word_contains_and_a_recipe_usually_does():
    [dish] = with_inferred_marks([Dish(name="Paneer Satay", description="with cashews")])
    assert {
        Mark(allergen="milk", level="contains", basis="name"),
        Mark(allergen="peanut", level="usually", basis="name"),
        Mark(allergen="tree_nut", level="contains", basis="description"),
    } <= set(dish.marks)


@pytest.mark.parametrize(
    ("allergy", "marked", "expected"),
    [
        ("crustacean", "shrimp", True),
        ("shrimp", "crustacean", True),
        ("shrimp", "crab", False),
        ("gluten", "wheat", True),
        ("wheat", "buckwheat", False),
        ("cashew", "tree_nut", True),
        ("garlic", "allium", True),
        ("mollusc", "Oysters", True),
    ],
)
def test_some_allergens_include_others(allergy, marked, expected):
    assert rules_out(allergy, declaring("House special", marked)) is expected


def test_disliking_a_food_is_narrower_than_being_allergic_to_it():
    latte = Dish(name="Latte")
    assert rules_out("cheese", latte)
    assert not conflicts(latte, Guest(avoids=("cheese",)))


def test_any_ingredient_is_found_in_either_language_or_by_the_guests_own_word():
    dish = Dish(name="Salad", description="Cucumbers and jackfruits")
    assert all(rules_out(item, dish) for item in ("오이", "cucumber", "jackfruit"))
    assert not rules_out("rambutan", dish)


def test_a_diet_conflict_says_what_was_found():
    assert conflicts(Dish(name="Paneer Tikka"), Guest(diets=("vegetarian", "vegan"))) == [
        Conflict("vegan", "diet", "contains", "name", "milk")
    ]
    assert conflicts(Dish(name="Soup", unsuited_diets=frozenset({"vegetarian"})), Guest(diets=("vegan",)))


def test_a_files_data_outweighs_a_slight_guess_but_not_a_usual_part():
    assert rules_out("egg", Dish(name="Ice cream"))
    assert not rules_out("egg", declaring("Ice cream", "milk", covers=KOREAN_LABEL))
    assert rules_out("peanut", declaring("Satay", "soy", covers=KOREAN_LABEL))


@pytest.mark.parametrize(
    ("category", "expected"), [("Seafood", True), ("Fish & Seafood", True), ("Fish & Meat", False)]
)
def test_a_section_tells_only_what_all_of_it_holds(category, expected):
    assert rules_out("fish", Dish(name="Catch of the day", category=category)) is expected


def test_a_set_inherits_from_the_dishes_that_it_names_and_from_their_parts():
    menu = with_inferred_marks(
        [
            declaring("Royal Lamb Skewer", "mustard"),
            Dish(name="Moon Bites", description="garlic"),
            declaring("달빛 버거", "lupin"),
            Dish(name="Sharing Platter", description="Lamb skewers and moon bites"),
            Dish(name="Party Box", description="Two of our sharing platter"),
            Dish(name="달빛버거 라지세트"),
        ]
    )
    party, korean_set = menu[-2:]
    assert conflicts(party, Guest(allergies=("mustard", "garlic"))) == [
        Conflict("mustard", "allergy", "contains", "part", "mustard"),
        Conflict("garlic", "allergy", "contains", "part", "garlic"),
    ]
    assert rules_out("lupin", korean_set)
    assert not rules_out("lupin", party)


def test_no_data_is_kept_apart_from_not_declared():
    guest = Guest(allergies=("milk", "sesame", "crustacean", "shrimp", "kiwi", "wheat"))
    assert unknowns(declaring("Special", "wheat", covers=KOREAN_LABEL), guest) == ["sesame", "crustacean", "kiwi"]


def test_an_allergen_that_is_described_and_tracked_but_not_declared_is_reported():
    fields = {"description": "cream, prawns and sesame", "covers": frozenset({"milk", "crustacean"})}
    [dish] = with_inferred_marks([declaring("Special", "crustacean", **fields)])
    assert undeclared(dish) == {"milk"}


def test_a_korean_request_matches_an_english_dish():
    assert foods_in("맵지 않게 양고기 커리") == {"lamb", "curry"} <= foods_of(Dish(name="Mutton Vindaloo"))
    assert foods_in("해산물 만두") <= foods_of(Dish(name="Prawn Gyoza"))


@quick
@given(dishes, allergens, st.sampled_from(LEVELS))
def test_no_words_clear_a_declared_allergen(dish, allergen, level):
    marked = dish.model_copy(update={"marks": (*dish.marks, Mark(allergen=allergen, level=level, basis="declared"))})
    [inferred] = with_inferred_marks([marked])
    assert set(marked.marks) <= set(inferred.marks)
    assert rules_out(allergen, inferred)
    assert rules_out(ALLERGENS[allergen] or allergen, inferred)


@quick
@given(st.lists(dishes, max_size=5), guests)
def test_the_allowed_dishes_are_exactly_those_with_no_conflict(menu, guest):
    menu = with_inferred_marks(menu)
    assert allowed(menu, guest) == [dish for dish in menu if not conflicts(dish, guest)]


@quick
@given(st.lists(dishes, max_size=5), guests, guests)
def test_telling_us_more_never_allows_more(menu, guest, more):
    assert all(dish in allowed(menu, guest) for dish in allowed(menu, guest | more))


@quick
@given(st.lists(dishes, max_size=5))
def test_inferring_twice_changes_nothing(menu):
    once = with_inferred_marks(menu)
    assert with_inferred_marks(once) == once
