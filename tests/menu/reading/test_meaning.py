"""What is read beside names, prices and marks: coverage, diets, languages, problems and menu.toml."""

import csv
import io
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang import samples
from hansang.errors import MenuError
from hansang.menu.allergens import ALLERGENS, KOREAN_LABEL, label
from hansang.menu.reading import read_menu
from tests.support.menu_files import declared, menu_of, summary


def covers(menu):
    return [dish.covers for dish in menu.dishes]


def test_sample_is_read_whole_with_no_warnings():
    menu = read_menu([samples.MENU])
    assert (len(menu.dishes), menu.currency, menu.problems) == (31, "KRW", ())
    assert all(set(menu.facts[topic]) == {"ko", "en"} for topic in ("name", "hours", "wifi", "parking"))
    assert "구이와 볶음 > 간장게장 = 32000 [crab soy wheat] sold out" in summary(menu)
    table_for_two = next(dish for dish in menu.dishes if "Table for Two" in dish.aliases)
    assert {"squid", "beef"} <= {mark.allergen for mark in table_for_two.marks if mark.basis == "part"}


def test_korean_list_covers_the_nineteen_and_a_blank_cell_covers_nothing(tmp_path):
    menu = menu_of(tmp_path, "메뉴,알레르기\n라면,밀\n생수,없음\n김밥,\n오늘의 국,직원에게 문의")
    assert covers(menu) == [KOREAN_LABEL, KOREAN_LABEL, set(), set()]


def test_short_english_list_covers_only_what_it_ever_names(tmp_path):
    menu = menu_of(tmp_path, "Dish,Allergens\nBun,Wheat\nFlan,Egg\nTea,None\nSoup,N/A")
    assert covers(menu) == [{"wheat", "egg"}] * 3 + [set()]


def test_list_with_a_word_that_is_not_known_covers_nothing_and_keeps_the_word(tmp_path):
    menu = menu_of(tmp_path, 'Dish,Allergens\nBun,"wheat, quorzle"')
    assert (declared(menu.dishes[0]), covers(menu)) == ("wheat", [set()])
    assert menu.dishes[0].unknown_allergens == ("quorzle",)
    assert '"quorzle" is not a known allergen' in menu.problems[0]


def test_blank_in_a_chart_of_ticks_is_absence_unless_the_whole_row_is_blank(tmp_path):
    menu = menu_of(tmp_path, "Dish,Milk,Egg,Soy\nFlan,✓,✓,\nSpecial,,,\nBun,?,✓,")
    assert covers(menu) == [{"milk", "egg", "soy"}, set(), {"egg", "soy"}]


def test_blank_in_a_chart_of_yes_and_no_is_no_data(tmp_path):
    assert covers(menu_of(tmp_path, "Dish,Milk,Egg,Soy\nFlan,Yes,No,")) == [{"milk", "egg"}]


def test_gluten_free_tag_covers_gluten_and_its_lack_covers_nothing(tmp_path):
    menu = menu_of(tmp_path, 'Dish,Price,Dietary\nDal,9,"GF, vegan"\nNaan,3,V\nLamb,14,Non-veg')
    assert covers(menu) == [{"gluten"}, set(), set()]
    assert [dish.diets for dish in menu.dishes] == [{"vegan", "vegetarian"}, {"vegetarian"}, set()]
    assert menu.dishes[2].unsuited_diets == {"vegan", "vegetarian"}


def test_korean_o_and_x_answer_yes_and_no_outside_allergen_columns(tmp_path):
    menu = menu_of(tmp_path, "메뉴,가격,비건,품절,맵기\n잡채,9000,O,X,0\n제육,9000,X,O,2")
    assert [(sorted(d.diets), d.sold_out, d.spicy) for d in menu.dishes] == [
        (["vegan", "vegetarian"], False, False),
        ([], True, True),
    ]


def test_diet_is_not_claimed_where_two_files_disagree(tmp_path):
    menu = menu_of(tmp_path, a_csv="Dish,Price,Vegan\nDal,9,Yes", b_csv="Dish,Price,Vegan\nDal,9,No")
    assert "vegan" not in menu.dishes[0].diets


def test_names_in_other_languages_are_aliases(tmp_path):
    menu = menu_of(tmp_path, "NamePt,NameEn,Price\nSopa,Soup,3\n,불고기 (Bulgogi),9")
    assert [(dish.name, *dish.aliases) for dish in menu.dishes] == [
        ("Soup", "Sopa"),
        ("불고기 (Bulgogi)", "불고기", "Bulgogi"),
    ]


def test_dishes_that_share_a_translation_stay_apart_and_both_take_its_allergens(tmp_path):
    prices = "메뉴,English,가격\n군만두,Dumplings,6000\n물만두,Dumplings,5000"
    menu = menu_of(tmp_path, a_csv=prices, b_csv="Dish,Allergens\nDumplings,Wheat")
    assert summary(menu) == "군만두 = 6000 [wheat]\n물만두 = 5000 [wheat]"


def test_add_on_is_not_in_the_dish_as_served(tmp_path):
    [tea] = menu_of(tmp_path, "Dish,Notes,Price\nTea,(Add milk 0.50),2").dishes
    assert (tea.extras, tea.description, tea.marks) == ("(Add milk 0.50)", "", ())


def test_size_that_is_sold_out_leaves_the_others(tmp_path):
    menu = menu_of(tmp_path, "Dish,Size,Price,Sold out\nTea,Small,2,yes\nTea,Large,3,no")
    assert summary(menu) == "Tea = Large 3"


def test_problems_name_skipped_rows_bad_prices_and_undeclared_allergens(tmp_path):
    text = "Our Menu,,,\nDish,Description,Price,Allergens\nFlan,,4,Egg\nBowl,Rice with egg,soon,None"
    assert menu_of(tmp_path, text).problems == (
        'menu.csv, row 1: skipped "Our Menu", which is not a dish.',
        'menu.csv, row 4: "soon" is not a price, so it is ignored.',
        '"Bowl" names egg in its name or description, but doesn\'t declare it.',
    )


def test_menu_toml_gives_currency_units_coverage_facts_and_files_to_skip(tmp_path):
    options = """
        currency = "krw"
        price_unit = 1000
        covers = ["sesame"]
        skip = ["orders.csv"]
        [facts]
        Wi-Fi = "비밀번호 1234"
    """
    menu = menu_of(tmp_path, "메뉴,가격,알레르기\n라떼,4.5,우유", orders_csv="\0", menu_toml=options)
    assert (summary(menu), menu.currency) == ("라떼 = 4500 [milk]", "KRW")
    assert (covers(menu), menu.facts) == ([KOREAN_LABEL | {"sesame"}], {"wifi": {"ko": "비밀번호 1234"}})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("currency = KRW", "not valid TOML.*line 1"),
        ('curency = "KRW"', r"curency: no such setting. Did you mean currency\?"),
        ('hours = "9 to 5"', r"Facts go under \[facts\]"),
        ('currency = "원"', "three-letter code"),
        ('covers = ["mars"]', '"mars" is not an allergen'),
        ('skip = ["old.csv"]', 'skip: no file or sheet is called "old.csv"'),
        ('[columns]\nDish = "titel"', '"Dish" = "titel": use an allergen, or one of name, price'),
        ('[columns]\nPreis = "price"', 'no column has the heading "Preis"'),
        ('[legend]\nX = "perhaps"', '"X" = "perhaps": use an allergen'),
        ('[facts]\nhours = { fr = "9h" }', "hours: write a text in quotes"),
        ('[facts]\ncurrency = "USD"', "move it above"),
    ],
)
def test_mistake_in_menu_toml_is_named(options, cause, tmp_path):
    with pytest.raises(MenuError, match=f"menu.toml.*{cause}"):
        menu_of(tmp_path, "Dish,Price\nTea,2", menu_toml=options)


def read_rows(rows, name="menu.csv", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text.getvalue(), "utf-8")
        return read_menu([Path(folder)])


@settings(max_examples=60)
@given(
    held=st.lists(st.sets(st.sampled_from(sorted(ALLERGENS)), min_size=1, max_size=5), min_size=1, max_size=6),
    language=st.sampled_from(["ko", "en"]),
    form=st.sampled_from(["X", "●", "Yes", "1", ", ", "/", "; ", "\n"]),
    chance=st.randoms(),
)
def test_every_declared_allergen_is_read_in_any_form_and_order_of_columns(held, language, form, chance):
    columns = {"Dish": [f"Plate {chr(65 + n)}{chr(97 + n)}z" for n in range(len(held))], "Price": ["9.50"] * len(held)}
    if form.strip(",/; \n"):
        for allergen in sorted(set().union(*held)):
            columns[label(allergen, language)] = [form * (allergen in dish) for dish in held]
    else:
        columns["Allergens"] = [form.join(label(allergen, language) for allergen in sorted(dish)) for dish in held]
    headings = chance.sample(list(columns), len(columns))
    menu = read_rows([headings, *zip(*(columns[heading] for heading in headings), strict=True)])
    assert len(menu.dishes) == len(held)
    for dish, allergens in zip(menu.dishes, held, strict=True):
        assert allergens <= set(declared(dish).split())


CELLS = st.sampled_from(
    [
        "",
        "",
        "",
        "Name",
        "Price",
        "Allergens",
        "Category",
        "Milk",
        "우유",
        "Small",
        "English",
        "Soup",
        "김밥",
        "3.50",
        "1,000원",
        "1",
        "2.5.6.",
        "X",
        "O",
        "✓",
        "-",
        "No",
        "(V)",
        "①",
        "²",
        "*",
        "X = contains",
        "1. egg 2. milk",
        "May contain nuts",
        "Sides:",
        "월",
        "화",
        "수",
        "Price: 4",
        "- Tea $2",
        "# Menu",
        "id",
        "Free from",
        "()",
        "$",
    ]
)


@settings(max_examples=200)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=5), min_size=1, max_size=6), st.booleans())
def test_any_random_file_is_read_as_named_dishes_or_refused_with_a_cause(rows, as_text):
    with suppress(MenuError):
        menu = read_rows(rows, *("menu.txt", " ") if as_text else ())
        assert all(dish.name.strip() for dish in menu.dishes)


def test_vegan_option_does_not_make_a_dish_vegan(tmp_path):
    assert menu_of(tmp_path, "Dish,Price,Vegan option\nBurger,9,Yes").dishes[0].diets == set()


def test_letter_that_no_legend_explains_is_reported(tmp_path):
    menu = menu_of(tmp_path, "Dish,Price,Dietary\nKorma (D),9,\nSatay,8,N")
    assert sorted(problem.split("explains ")[1][:3] for problem in menu.problems) == ['"D"', '"N"']


@pytest.mark.parametrize("heading", ["Sauce", "Protein", "주의사항"])
def test_food_under_any_heading_counts_but_a_name_on_every_row_does_not(heading, tmp_path):
    menu = menu_of(tmp_path, f"Dish,Price,{heading},Outlet\nOne,5,Peanut,Crab Shack\nTwo,6,,Crab Shack")
    assert [{mark.allergen for mark in dish.marks} for dish in menu.dishes] == [{"peanut"}, set()]


def test_add_on_keeps_its_price_from_the_next_column(tmp_path):
    menu = menu_of(tmp_path, "Dish,Price,Add-on,Add-on price\nWaffle,8,Banana,1.50")
    assert menu.dishes[0].extras == "Banana 1.50"


def test_vegan_friendly_is_vegan(tmp_path):
    assert "vegan" in menu_of(tmp_path, "Dish,Price,Dietary\nGreens,4,Vegan-friendly").dishes[0].diets
