import pytest
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore

from hansang.errors import FormatError, MenuError
from hansang.graphs.shared.context import Context
from hansang.graphs.shared.menus import menu_for
from hansang.menu import published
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
    for namespace, value in published.items_for(menu):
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


async def test_first_format_still_opens_and_gains_what_the_word_tables_know(store):
    put(store, "old", FORMAT_1)
    menu = await chosen(store, "old")
    assert summary(menu) == "Shrimp Toast = Two 4.50 [sesame?]"
    assert "shrimp" in {mark.allergen for mark in menu.dishes[0].marks}


async def test_later_format_and_damaged_contents_are_refused(store):
    put(store, "later", {**FORMAT_1, "format": 2})
    put(store, "damaged", {**FORMAT_1, "menu": []})
    with pytest.raises(FormatError, match="later release"):
        await chosen(store, "later")
    with pytest.raises(MenuError, match="Publish it again"):
        await chosen(store, "damaged")
