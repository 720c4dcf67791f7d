from hansang.menu.model import Menu
from hansang.menu.queries.facts import facts_of


def test_a_colon_ends_the_title_of_a_note_unless_it_is_in_a_link():
    menu = Menu(dishes=(), notes=("Booking: https://example.com/a", "Order at https://example.com/b"))
    assert facts_of(menu) == {
        "Booking": {"": "https://example.com/a"},
        "note 2": {"": "Order at https://example.com/b"},
    }
