import pytest
from langgraph.store.memory import InMemoryStore

from hansang.graphs.shared.menus import menu_named
from hansang.menu import published
from hansang.menu.model import Dish, Menu
from hansang.service import editions


@pytest.fixture
def store():
    return InMemoryStore()


async def publish(store, *dishes):
    for dish in dishes:
        await editions.publish(store, "cafe", published.contents_of(Menu(dishes=[Dish(name=dish)])))


async def roll_back(store, edition=None):
    edition = edition or (await editions.history_of(store, "cafe")).previous
    await editions.publish(store, "cafe", await editions.contents_of(store, "cafe", edition.id), is_rollback=True)
    return (await menu_named(store, "cafe")).dishes[0].name


async def test_each_rollback_goes_further_back_and_passes_what_was_rolled_back_from(store):
    await publish(store, "First", "Second", "Mistake")
    assert await roll_back(store) == "Second"
    await publish(store, "Third", "Third")
    assert [await roll_back(store), await roll_back(store)] == ["Second", "First"]
    history = await editions.history_of(store, "cafe")
    assert (history.previous, len(history.editions)) == (None, 4)


async def test_history_is_bounded_and_keeps_the_edition_that_was_replaced_however_old(store):
    await publish(store, *map(str, range(editions.MOST_EDITIONS + 2)))
    assert await roll_back(store, (await editions.history_of(store, "cafe")).editions[-1]) == "2"
    await publish(store, "New")
    assert await roll_back(store) == "2"
    assert len(store.search(editions.KEPT, limit=100)) == editions.MOST_EDITIONS


async def test_removed_menu_is_not_listed_and_can_be_brought_back(store):
    await publish(store, "First", "Second")
    await editions.remove(store, "cafe")
    assert (await editions.names(store), (await editions.history_of(store, "cafe")).served) == ([], None)
    assert [await roll_back(store), await roll_back(store)] == ["Second", "First"]


@pytest.mark.parametrize("version", [1, 2, 3])
async def test_menu_written_straight_to_the_store_is_listed_and_rolled_back_to_as_it_was(store, version):
    await publish(store, "Before")
    menu = {"dishes": [{"name": "Old"}], "facts": {"name": {"ko": "달빛"}}}
    stored = {"format": version, "edition": f"old-{version}", "menu": menu}
    for namespace, value in published.items_holding(stored):
        store.put(namespace, "cafe", value)
    served = (await editions.history_of(store, "cafe")).served
    assert (await editions.names(store), served.title, served.dishes) == (["cafe"], "달빛", 1)
    await publish(store, "New")
    assert await roll_back(store) == "Old"
    assert store.get(published.CONTENTS, "cafe").value == stored
    assert await roll_back(store) == "Before"


async def test_damaged_menu_can_be_listed_and_replaced(store):
    store.put(published.STAMPS, "cafe", {"edition": "lost"})
    assert (await editions.history_of(store, "cafe")).served.dishes == 0
    await publish(store, "New")
    assert (await menu_named(store, "cafe")).dishes[0].name == "New"


def test_equal_menus_are_one_edition_and_a_name_has_one_link_for_good():
    covers = [f"food {number}" for number in range(30)]
    one, other = (Menu(dishes=[Dish(name="Tea", covers=order)]) for order in (covers, covers[::-1]))
    assert published.contents_of(one) == published.contents_of(other)
    assert published.assistant_id("default") == "c5e0befd-55ed-5dd4-ba54-5987d7a2de68"
