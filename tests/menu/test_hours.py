import json
from datetime import datetime, time

import pytest

from hansang.cli.menu import check
from hansang.menu.hours import is_served
from hansang.menu.model import Dish, Period
from tests.support.menu_files import menu_of

LUNCH = Dish(name="Lunch", hours=(Period(days=(0, 1, 2, 3, 4), start=time(11), end=time(14)),))
LATE = Dish(name="Late", hours=(Period(days=(6,), start=time(22), end=time(2)),))
WEEKEND = Dish(name="Roast", hours=(Period(days=(5, 6)),))


@pytest.mark.parametrize(
    ("dish", "moment", "expected"),
    [
        (LUNCH, "2025-06-02T11:00+09:00", True),  # a Monday
        (LUNCH, "2025-06-02T14:00+09:00", False),
        (LUNCH, "2025-06-02T03:00+00:00", True),
        (LUNCH, "2025-06-01T12:00+09:00", False),
        (LATE, "2025-06-01T23:00+09:00", True),
        (LATE, "2025-06-02T01:59+09:00", True),
        (LATE, "2025-06-01T01:00+09:00", False),
        (WEEKEND, "2025-06-01T23:59+09:00", True),
        (WEEKEND, "2025-06-02T00:00+09:00", False),
        (Dish(name="Tea"), "2025-06-02T04:00+09:00", True),
    ],
)
def test_dish_is_served_within_its_hours_by_the_restaurants_clock(dish, moment, expected):
    assert is_served(dish, "Asia/Seoul", datetime.fromisoformat(moment)) is expected


@pytest.mark.parametrize("zone", ["", "Mars/Olympus"])
def test_nothing_is_refused_without_a_known_time_zone(zone):
    assert is_served(LUNCH, zone, datetime.fromisoformat("2025-06-01T00:00+00:00"))


def test_menu_check_shows_what_was_read_from_the_notes(tmp_path, capsys):
    menu_of(tmp_path, "Dish,Price,Notes\nRibs,20,Add egg $2. Minimum 2. Sat 5-9pm only\nPrices include tax,,")
    check([tmp_path])
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("egg +2", "at least 2", "Sat", "17:00-21:00", "Note: Prices include tax"))
    check([tmp_path], as_json=True)
    [dish] = json.loads(capsys.readouterr().out)["dishes"]
    assert dish["add_ons"] == [{"name": "egg", "prices": ["2"], "sizes": [""], "allergens": ["egg"]}]
    assert dish["hours"] == [{"days": [5], "start": "17:00:00", "end": "21:00:00"}]
