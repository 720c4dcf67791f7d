import json
from pathlib import Path

import pytest
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore

from hansang.errors import FormatError, MenuError
from hansang.graphs.shared.context import Context
from hansang.graphs.shared.menus import menu_for
from hansang.menu import published
from hansang.menu.reading import read_menu
from hansang.menu.source import sample_menu
from tests.support.menu_files import menu_of, summary

FORMAT_1 = {
    "format": 1,
    "edition": "first",
    "menu": {
        "dishes": [
            {
                "name": "Shrimp Toast",
                "prices": [{"amount": "4.50", "label": "Two"}],
                "marks": [{"allergen": "sesame", "level": "may_contain", "basis": "declared"}],
                "covers": ["sesame"],
            }
        ],
        "currency": "GBP",
    },
}


@pytest.fixture
def store():
    return InMemoryStore()


def publish(store, name, menu):
    for namespace, value in published.items_holding(published.contents_of(menu)):
        store.put(namespace, name, value)


def put(store, name, stored):
    store.put(published.CONTENTS, name, stored)
    store.put(published.STAMPS, name, {"edition": stored["edition"]})


def chosen(store, name=None):
    return menu_for(Runtime(context=Context(menu=name), store=store))


async def test_menu_on_disk_serves_with_no_context_no_store_or_nothing_published(store):
    assert await menu_for(Runtime()) is await chosen(store) is sample_menu()


async def test_context_chooses_among_published_menus_and_default_serves_otherwise(store, tmp_path):
    publish(store, "default", menu_of(tmp_path, "Dish,Price\nTea,2"))
    publish(store, "강남", sample_menu())
    assert summary(await chosen(store)) == "Tea = 2"
    assert await chosen(store, "강남") == sample_menu()
    assert await chosen(store, "sample") is sample_menu()


async def test_published_menu_is_the_same_object_until_it_is_published_again(store, tmp_path):
    publish(store, "cafe", menu_of(tmp_path, "Dish,Price\nTea,2"))
    assert await chosen(store, "cafe") is await chosen(store, "cafe")
    publish(store, "cafe", menu_of(tmp_path, "Dish,Price\nTea,3"))
    assert summary(await chosen(store, "cafe")) == "Tea = 3"


@pytest.mark.parametrize("name", ["elsewhere", "../menu.csv"])
async def test_unknown_name_is_an_error_and_never_another_menu(store, name):
    publish(store, "default", sample_menu())
    for place in (store, None):
        with pytest.raises(MenuError, match=name):
            await chosen(place, name)


async def test_first_format_still_opens_and_gains_what_the_word_files_know(store):
    put(store, "old", FORMAT_1)
    menu = await chosen(store, "old")
    assert summary(menu) == "Shrimp Toast = Two 4.50 [sesame?]"
    assert "shrimp" in {mark.allergen for mark in menu.dishes[0].marks}


async def test_first_format_gains_all_that_its_file_would_give_now(store):
    """published.json is what release 0.1.0 stored for the menu.csv beside it."""
    folder = Path(__file__).with_name("format_1")
    put(store, "old", json.loads((folder / "published.json").read_text("utf-8")))
    dishes = (await chosen(store, "old")).dishes
    assert dishes == read_menu([folder / "menu.csv"]).dishes
    flatbread, salad, hotpot, omelette, chips, _, pie, _ = dishes
    assert [add_on.name for add_on in flatbread.add_ons + salad.add_ons] == ["prawns", "egg", "feta"]
    assert "shrimp" not in {mark.allergen for mark in flatbread.marks}
    assert (hotpot.minimum, omelette.hours_text, pie.sold_out) == (2, "Sat-Sun 9am-1pm only", True)
    assert {"gluten", "squid"} <= {mark.allergen for mark in chips.marks if mark.level == "may_contain"}


async def test_notes_and_time_zone_are_published_with_the_menu(store, tmp_path):
    text = "Dish,Price,Notes\nSoup,9,Add bacon $2\nStew,12,Fri 10pm-2am only\nPrices include tax,,"
    menu = menu_of(tmp_path, text, menu_toml='timezone = "Europe/Dublin"')
    publish(store, "cafe", menu)
    assert await chosen(store, "cafe") == menu
    assert (menu.notes, menu.timezone) == (("Prices include tax",), "Europe/Dublin")


async def test_later_format_and_damaged_contents_are_refused(store):
    put(store, "later", {**FORMAT_1, "format": published.FORMAT + 1})
    put(store, "damaged", {**FORMAT_1, "menu": []})
    with pytest.raises(FormatError, match="later release"):
        await chosen(store, "later")
    with pytest.raises(MenuError, match="Publish it again"):
        await chosen(store, "damaged")


async def test_unknown_allergen_is_published_and_is_found_in_an_earlier_format(store, tmp_path):
    publish(store, "new", menu_of(tmp_path, "Dish,Price,Allergens\nBowl,2,pnut"))
    marks = [{"allergen": word, "level": "contains", "basis": "declared"} for word in ("garlic", "pine_nut", "pnut")]
    put(store, "old", {"format": 2, "edition": "second", "menu": {"dishes": [{"name": "Bowl", "marks": marks}]}})
    for name in ("new", "old"):
        assert (await chosen(store, name)).dishes[0].unknown_allergens == ("pnut",)
