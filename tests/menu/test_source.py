import os

import pytest

from hansang.errors import MenuError
from hansang.menu.source import current_menu, sample_menu
from tests.support.menu_files import summary


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HANSANG_MENU", str(tmp_path))
    (tmp_path / "menu.csv").write_text("Dish,Price,Sold out\nTea,2,no\n", "utf-8")
    return tmp_path


def test_menu_is_the_sample_when_none_is_set():
    assert current_menu() is sample_menu()


def test_menu_is_the_same_object_until_it_is_saved(folder):
    first = current_menu()
    (folder / "~$menu.xlsx").write_bytes(b"lock")
    assert current_menu() is first
    (folder / "menu.csv").write_text("Dish,Price,Sold out\nTea,2,yes\n", "utf-8")
    assert summary(current_menu()) == "Tea = 2 sold out"


def test_new_menu_toml_applies_at_once(folder):
    current_menu()
    (folder / "menu.toml").write_text('[facts]\nhours = "9 to 5"', "utf-8")
    assert current_menu().facts == {"hours": {"en": "9 to 5"}}


def test_broken_save_keeps_the_last_good_menu_and_logs_why_once(folder, caplog):
    good = current_menu()
    (folder / "menu.csv").write_bytes(b"")
    assert current_menu() is current_menu() is good
    assert ["menu.csv is empty" in record.message for record in caplog.records] == [True]
    (folder / "menu.csv").write_text("Dish,Price\nTea,3\n", "utf-8")
    assert summary(current_menu()) == "Tea = 3"


def test_menu_that_was_never_readable_is_an_error_every_time(folder):
    (folder / "menu.csv").write_bytes(b"")
    for _ in range(2):
        with pytest.raises(MenuError, match="is empty"):
            current_menu()


def test_missing_menu_is_an_error_and_not_the_sample(tmp_path, monkeypatch):
    monkeypatch.setenv("HANSANG_MENU", str(tmp_path / "typo.xlsx"))
    with pytest.raises(MenuError, match="no such file"):
        current_menu()


def test_allergens_are_kept_during_the_moment_in_which_their_file_is_replaced(folder):
    (folder / "allergens.csv").write_text("Dish,Allergens\nTea,Milk\n", "utf-8")
    current_menu()
    (folder / "allergens.csv").unlink()
    assert summary(current_menu()) == "Tea = 2 [milk]"
    os.utime(folder, (0, 0))
    assert summary(current_menu()) == "Tea = 2"


CHART = "Dish,Price,Milk,Egg,Soy\nFlan,4,✓,✓,\nCake,5,✓,✓,\nTofu,6,,,✓\n"
LIST = "Dish,Allergens\nTea,milk\nFlan,egg\nTofu,soy\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LIST, "Dish,Allergens\n"),
        (LIST, "\n"),
        (LIST, "Dish,Allergens\nTea,milk\n"),
        (CHART, "Dish,Price,Milk,Egg,Soy\nFlan,4,,,\nCake,5,,,\nTofu,6,,,\n"),
        (CHART, "Dish,Price\nFlan,4\nCake,5\nTofu,6\n"),
    ],
)
def test_save_that_has_lost_its_allergens_keeps_the_last_good_menu(folder, caplog, before, after):
    (folder / "menu.csv").write_text("Dish,Price\nTea,2\nFlan,4\nTofu,6\n", "utf-8")
    (folder / "allergens.csv").write_text(before, "utf-8")
    good = current_menu()
    (folder / "allergens.csv").write_text(after, "utf-8")
    assert current_menu() is good
    assert "Keeping the last good menu" in caplog.text


def test_one_dish_that_loses_its_row_keeps_its_allergens_until_it_is_given_none(folder):
    (folder / "allergens.csv").write_text(LIST, "utf-8")
    current_menu()
    (folder / "allergens.csv").write_text(LIST.replace("Tea,milk\n", ""), "utf-8")
    for price in ("3", "3.50"):
        (folder / "menu.csv").write_text(f"Dish,Price\nTea,{price}\n", "utf-8")
        assert f"Tea = {price} [milk]" in summary(current_menu())
    (folder / "allergens.csv").write_text(LIST.replace("milk", "none"), "utf-8")
    assert "[milk]" not in summary(current_menu())


def test_an_allergen_that_replaces_another_in_every_dish_applies_at_once(folder):
    (folder / "menu.csv").write_text("Dish,Price,Allergens\nSlaw,2,peanut\nNoodles,5,peanut\n", "utf-8")
    current_menu()
    (folder / "menu.csv").write_text("Dish,Price,Allergens\nSlaw,2,sesame\nNoodles,5,sesame\n", "utf-8")
    assert summary(current_menu()) == "Slaw = 2 [sesame]\nNoodles = 5 [sesame]"
