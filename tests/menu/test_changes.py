import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.menu.changes import Changes, changes_between
from hansang.menu.model import Dish, Mark, Menu
from tests.support.menu_files import menu_of

HEADER = "Section,Dish,Price,Description,Allergens\n"


@pytest.fixture
def between(tmp_path):
    return lambda *rows: changes_between(*(menu_of(tmp_path, HEADER + text) for text in rows))


def lost(changes):
    return {each.dish: each.allergens for each in changes.lost_allergens}


def test_menu_in_another_order_has_no_changes(between):
    assert between("A,Tea,2,,none\nA,Bun,3,,wheat", "A,Bun,3,,wheat\nA,Tea,2,,none") == Changes()


def test_dishes_prices_and_allergens_that_change_are_each_named(between):
    changes = between("A,Tea,2,,none\nA,Bowl,3,,egg\nA,Juice,4,,none", "A,Tea,2.50,Hot,none\nA,Bowl,3,,soy\nA,Cola,1,,")
    assert (lost(changes), changes.new_allergens[0].allergens) == ({"Bowl": ("egg",)}, ("soy",))
    assert (changes.gone, changes.added, "Tea" in changes.edited) == (("Juice",), ("Cola",), True)
    assert [(each.dish, str(each.before[0].amount), str(each.after[0].amount)) for each in changes.prices] == [
        ("Tea", "2", "2.50")
    ]


@pytest.mark.parametrize(
    "row", ["B,House Bowl,3,,none", "A,house-bowl,3,,none", "B,House Bowls,4,,none", "A,Supper,3,Warm and mild,none"]
)
def test_new_name_or_section_does_not_hide_a_lost_allergen(between, row):
    assert list(lost(between("A,House Bowl,3,Warm and mild,peanut", row)).values()) == [("peanut",)]


def test_dishes_with_the_same_name_are_compared_within_their_sections(between):
    changes = between("Kids,Bowl,3,,egg\nMains,Bowl,6,,soy", "Mains,Bowl,6,,soy\nKids,Bowl,3,,egg")
    assert changes == Changes()


def test_losses_of_words_unknown_marks_add_ons_and_data_all_count(between):
    old = "A,Bowl,3,With walnuts,none\nA,Pot,3,,pnut\nA,Cup,3,Add topping $1 (contains milk),none"
    changes = between(old, "A,Bowl,3,,\nA,Pot,3,,none\nA,Cup,3,Add topping $1,none".replace("none", "soy"))
    assert "walnut" in lost(changes)["Bowl"]
    assert (lost(changes)["Pot"], lost(changes)["Cup + topping"]) == (("pnut",), ("milk",))
    assert between("A,Bowl,3,,egg\nA,Pot,3,,none", "A,Bowl,3,,egg\nA,Pot,3,,").lost_data == ("Pot",)


def test_facts_and_settings_that_change_are_named():
    old = Menu(dishes=(), currency="EUR", facts={"wifi": {"en": "porch"}, "name": {"en": "Porch"}})
    assert changes_between(old, Menu(dishes=(), facts={"name": {"en": "Porch"}})).restaurant == ("wifi", "currency")


MENUS = st.dictionaries(st.sampled_from(["Bowl", "Bowls", "Pot", "국밥"]), st.sets(st.sampled_from(["egg", "soy"])))


@settings(max_examples=100, derandomize=True)
@given(MENUS, MENUS)
def test_every_allergen_that_a_dish_loses_is_reported(old, new):
    def menu(dishes):
        marks = {n: [Mark(allergen=a, level="contains", basis="declared") for a in dishes[n]] for n in dishes}
        return Menu(dishes=[Dish(name=name, marks=marks[name]) for name in dishes])

    changes = changes_between(menu(old), menu(new))
    assert all(set(lost(changes).get(name, ())) == old[name] - new[name] for name in old.keys() & new.keys())
    assert len(old) - len(changes.gone) == len(new) - len(changes.added)
