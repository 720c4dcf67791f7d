import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.errors import MenuError
from hansang.menu.allergens import KOREAN_LABEL, conflicts, unknowns
from hansang.menu.corrections import Correction, corrected
from hansang.menu.guest import Guest
from hansang.menu.source import sample_menu
from tests.support.menu_files import declared, menu_of, summary

DINER = """
    Section,Dish,Price,Description,Allergens,Calories
    Pizza,Garden Pizza,"$9 (Small) / $14 (Large)","With olives. Add bacon (Small $1, Large $2)","wheat, milk",700
    Pizza,Party Pizza,$30,Minimum 2. Mon-Fri 11:30-14:30 only,"wheat, milk (optional)",
    All pizzas: vegan cheese +$3,,,,,
    Sides,Prawn Salad,$7,,pnut,
    Sides,Green Salad,$5,,none,
    Sets,Lunch Set,$20,Garden Pizza + Green Salad,,
    """


@pytest.fixture
def menu(tmp_path):
    return menu_of(tmp_path, DINER, menu_toml='timezone = "Europe/Dublin"\n[facts]\nwifi = "porch"')


def change(menu, dish, **fields):
    """`dish` is a name, or None for a new one."""
    place = dish and [each.name for each in menu.dishes].index(dish)
    return corrected(menu, place, Correction.model_validate(fields))


def named(menu, name):
    return next(dish for dish in menu.dishes if dish.name == name)


def marked(dish):
    return {mark.allergen for mark in dish.marks}


def test_empty_correction_changes_nothing(menu):
    assert all(change(menu, dish.name) == menu for dish in menu.dishes)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.data(), st.sampled_from(["name", "description"]), st.text("abc 가나<>\n\0", min_size=1, max_size=12))
def test_new_words_take_nothing_else_from_the_dish_or_the_menu(data, field, text):
    menu = sample_menu()
    place = data.draw(st.integers(0, len(menu.dishes) - 1))
    old = menu.dishes[place]
    after = corrected(menu, place, Correction(**{field: f"{getattr(old, field)}\nz{text}"}))
    assert after.model_dump(exclude={"dishes"}) == menu.model_dump(exclude={"dishes"})
    assert after.dishes[place].model_dump(exclude={field, "marks"}) == old.model_dump(exclude={field, "marks"})
    assert list(map(declared, after.dishes)) == list(map(declared, menu.dishes))


def test_inferred_marks_follow_the_words_and_reach_the_sets_that_name_the_dish(menu):
    with_nuts = change(menu, "Green Salad", description="With walnuts")
    assert "walnut" in marked(named(with_nuts, "Green Salad")) & marked(named(with_nuts, "Lunch Set"))
    assert change(with_nuts, "Green Salad", description="") == menu
    assert "shrimp" not in marked(named(change(menu, "Prawn Salad", name="Bean Salad"), "Bean Salad"))


def test_contains_may_contain_none_and_no_data_stay_apart(menu):
    def for_an_egg_allergy(**fields):
        dish = named(change(menu, "Prawn Salad", unknown_allergens=[], **fields), "Prawn Salad")
        guest = Guest(allergies=("egg",))
        return [conflict.level for conflict in conflicts(dish, guest)], unknowns(dish, guest)

    assert for_an_egg_allergy(declared={"egg": "contains"}) == (["contains"], [])
    assert for_an_egg_allergy(declared={"egg": "may_contain"}) == (["may_contain"], [])
    assert for_an_egg_allergy(declared={}, covers=KOREAN_LABEL) == ([], [])
    assert for_an_egg_allergy(declared={}, covers=[]) == ([], ["egg"])


def test_unknown_word_stays_until_it_is_taken_off(menu):
    assert named(change(menu, "Prawn Salad", declared={"peanut": "contains"}), "Prawn Salad").unknown_allergens


def test_renamed_sizes_keep_their_add_on_prices(menu):
    prices = [{"amount": "15", "label": "L", "was": "Large"}, {"amount": "9.50", "label": "S", "was": "Small"}]
    after = change(change(menu, "Garden Pizza", prices=prices), "Garden Pizza", description="With capers")
    add_ons = {a.name: [(p.label, p.amount) for p in a.prices] for a in named(after, "Garden Pizza").add_ons}
    assert add_ons == {"bacon": [("S", 1), ("L", 2)], "vegan cheese": [("", 3)]}


def test_notes_typed_into_a_dish_are_read_and_those_of_its_section_stay(menu):
    pizza = named(change(menu, "Party Pizza", description="Minimum 3. Add prawns $4"), "Party Pizza")
    assert (pizza.minimum, pizza.hours, "shrimp" in marked(pizza)) == (3, (), False)
    assert {add_on.name: "shrimp" in marked(add_on) for add_on in pizza.add_ons} == {
        "vegan cheese": False,
        "prawns": True,
    }
    plain = named(change(menu, "Garden Pizza", extras=""), "Garden Pizza")
    assert [add_on.name for add_on in plain.add_ons] == ["vegan cheese"]
    assert declared(named(change(menu, "Green Salad", description="May contain sesame"), "Green Salad")) == "sesame?"


def test_new_dish_joins_its_section_with_no_data_and_the_warnings_about_it(tmp_path):
    warnings = "All our cakes may contain nuts.,,\nAll dishes may contain sesame.,,"
    text = f"Section,Dish,Price\nCakes,Roll,4\nTeas,Mint,2\n{warnings}"
    menu = change(menu_of(tmp_path, text), None, name=" Lemon  Slice ", category="Cakes", prices=[{"amount": "5"}])
    roll, added, _ = menu.dishes
    assert (added.name, added.covers, declared(added)) == ("Lemon Slice", frozenset(), declared(roll))
    assert declared(named(change(menu, None, name="Sage", category="Teas"), "Sage")) == "sesame?"
    assert declared(named(change(menu, "Mint", category="Cakes"), "Mint")).count("tree_nut?") == 1


def test_moved_dish_takes_the_translation_of_its_new_section(tmp_path):
    menu = menu_of(tmp_path, "구분,Category,메뉴,가격\n밥,Rice,비빔밥,9000\n면,Noodles,냉면,8000")
    assert named(change(menu, "비빔밥", category="면"), "비빔밥").category_aliases == ("Noodles",)


def test_diet_that_the_file_denied_can_be_corrected(tmp_path):
    [dish] = change(menu_of(tmp_path, "Dish,Price,Vegetarian\nBowl,9,No"), "Bowl", diets=["vegetarian"]).dishes
    assert conflicts(dish, Guest(diets=("vegetarian",))) == []


def test_deleted_dish_leaves_the_others(menu):
    assert summary(corrected(menu, 2, None)).splitlines() == [
        line for line in summary(menu).splitlines() if "Prawn" not in line
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": " "}, "needs a name"),
        ({"name": "green-salad"}, "has another"),
        ({"prices": [{"amount": 1}, {"amount": 2}]}, "a size of its own"),
    ],
)
def test_correction_that_would_leave_a_dish_unclear_is_refused(menu, fields, cause):
    with pytest.raises(MenuError, match=cause):
        change(menu, "Prawn Salad", **fields)
