import json

from hansang import samples
from tests.support.cli import hansang
from tests.support.server import free_port


def test_check_prints_what_is_declared_and_what_the_words_show_as_json(tmp_path):
    text = 'Dish,Price,Allergens\nShrimp Salad,"4,50","Egg (optional), may contain sesame"'
    (tmp_path / "menu.csv").write_text(text, "utf-8")
    [dish] = json.loads(hansang("menu", "check", tmp_path, "--json").stdout)["dishes"]
    assert (dish["name"], dish["aliases"], dish["prices"]) == ("Shrimp Salad", [], ["4.50"])
    assert (dish["contains"], dish["may_contain"]) == (["egg", "shrimp"], ["sesame"])


def test_check_shows_the_dishes_what_the_file_covers_and_the_warnings(tmp_path):
    text = "메뉴,가격,알레르기\n[bold]새우볶음밥,9000,난류\n공기밥,1000,"
    (tmp_path / "menu.csv").write_text(text, "utf-8")
    shown = hansang("menu", "check", tmp_path / "menu.csv").stdout
    assert "[bold]새우볶음밥" in shown and "9,000" in shown and "no data" in shown
    assert "Data for 1 of 2 dishes on: wheat, buckwheat" in shown
    assert "sesame" in shown.partition("No data on:")[2]
    assert "names shrimp in its name or description" in shown


def test_ambiguous_menu_is_refused_in_one_line_and_never_published(tmp_path):
    (tmp_path / "menu.csv").write_text("Dish,Milk,Egg\nFlan,O,X\n", "utf-8")
    done = hansang("menu", "publish", tmp_path, "--url", f"http://127.0.0.1:{free_port()}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "menu.csv: columns hold O and X" in done.stderr


def test_publish_names_a_server_that_is_not_there_and_a_name_that_is_taken():
    url = f"http://127.0.0.1:{free_port()}"
    assert "Can't reach" in hansang("menu", "publish", samples.MENU, "--url", url).stderr
    assert (
        "reserved for the bundled menu"
        in hansang("menu", "publish", samples.MENU, "--url", url, "--name", "sample").stderr
    )


def test_check_with_no_path_shows_the_menu_that_is_served(tmp_path):
    (tmp_path / "menu.csv").write_text("Dish,Price\nTea,2", "utf-8")
    assert "Tea" in hansang("menu", "check", HANSANG_MENU=str(tmp_path)).stdout


def test_check_says_first_that_it_is_unsure_and_lists_ignored_notes(tmp_path):
    (tmp_path / "list.csv").write_text("Pie,9,Served hot. Dinner only\nStew,8,With dumplings\nTea,2,A pot", "utf-8")
    shown = hansang("menu", "check", tmp_path / "list.csv").stdout
    assert shown.splitlines()[0].endswith("list.csv -o menu.csv") and "hansang menu import" in shown.splitlines()[0]
    assert '"Dinner only", on "Pie"' in shown
    printed = json.loads(hansang("menu", "check", tmp_path / "list.csv", "--json").stdout)
    assert next(iter(printed)) == "doubts" and "has no header" in printed["doubts"][1]
