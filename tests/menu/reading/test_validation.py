"""Doubts about a layout, notes that set nothing, and files that have lost their rows."""

import pytest

from hansang import samples
from hansang.errors import MenuError
from hansang.menu.reading import read_menu
from tests.support.menu_files import menu_of, write_workbook

PRICES = "Dish,Price\nTea,2\nFlan,4"


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Tea,2\nFlan,4\nPie,5", "has no header"),
        ("Dish,Tarif\nTea,$2\nFlan,$4\nPie,$5", "each price"),
        ("Dish,Price\nTea,2\nFlan,four\nPie,five", "2 of 3 dishes have no price"),
        ("Dish,Price\nTea,2\nCake,3\nFlan £4.00,\nPie £5.00,\nBun,1", "2 of 5 rows were not read"),
    ],
)
def test_guessed_columns_or_many_skipped_rows_give_a_warning(tmp_path, text, doubt):
    assert doubt in " ".join(menu_of(tmp_path, text).doubts)


@pytest.mark.parametrize(
    "text",
    [
        "Cafe,\nDish,Price\nSTARTERS,\nSoup,4\nCrab,Market price\nLobster,MP\nPrices include VAT,\nCorkage is $5,",
        ",Milk,Egg,Soy\nFlan,✓,✓,\nTofu,,,✓",
        "메뉴,소,대\n찜닭,20000,30000\n전골,,35000",
    ],
)
def test_clean_sheet_with_a_header_gives_no_warning(tmp_path, text):
    assert menu_of(tmp_path, text).doubts == ()


def test_sample_has_no_doubts_and_no_ignored_notes():
    menu = read_menu([samples.MENU])
    assert (menu.doubts, menu.ignored_notes) == ((), ())


def test_file_with_no_dishes_points_to_import(tmp_path):
    with pytest.raises(MenuError, match=r"found no dishes.*hansang menu import"):
        menu_of(tmp_path, notes_txt="We are closed for the winter.")


@pytest.mark.parametrize(
    "note",
    ["Add toppings from $2", "Dinner only", "Happy hour $4", "Max 2 per table", "하루 20그릇 한정", "저녁에만 판매"],
)
def test_note_that_looks_like_a_condition_and_is_not_parsed_is_listed(tmp_path, note):
    menu = menu_of(tmp_path, f"Dish,Price,Notes\nPie,9,Baked daily. {note}\nStew,8,{note}")
    assert menu.ignored_notes == (f'"{note}", on "Pie" and 1 more',)


@pytest.mark.parametrize(
    "note",
    [
        "Cooked for 12 hours with only the best bones",
        "Aged a minimum of 28 days",
        "24시간 우려낸 사골 국물",
        "Add gravy $1; Weekends only; Minimum 2",
        "Dinner only (after 5pm)",
        "2인분 이상 주문",
    ],
)
def test_description_and_note_that_was_read_are_not_listed(tmp_path, note):
    text = f"Section,Dish,Price,Notes\nPies,Pie,9,{note}\nAll pies: cheese +$2,,,\nOpening hours 11:00-22:00,,,"
    assert menu_of(tmp_path, text).ignored_notes == ()


@pytest.mark.parametrize(
    "text", ["Dish,Allergens", "메뉴,우유,밀,대두\nUpdated in May,,,", "Dish,Allergens\nTea,\nFlan,", ",,,", "Dish,All"]
)
def test_allergen_file_with_no_allergens_left_is_refused_by_name(tmp_path, text):
    with pytest.raises(MenuError, match=r"^allergens\.csv"):
        menu_of(tmp_path, PRICES, allergens_csv=text)


@pytest.mark.parametrize("rows", [[], [["Dish", "Milk", "Egg", "Soy"]]])
def test_emptied_allergen_sheet_is_refused_by_name(tmp_path, rows):
    book = write_workbook(tmp_path / "menu.xlsx", Mains=[["Dish", "Price"], ["Pie", 5]], Allergens=rows, Spare=[])
    with pytest.raises(MenuError, match='sheet "Allergens"'):
        read_menu([book])


def test_price_list_with_no_rows_today_is_only_reported(tmp_path):
    menu = menu_of(tmp_path, PRICES, specials_csv="Dish,Price,Allergens")
    assert menu.problems == ("specials.csv: has a header and no rows.",)


@pytest.mark.parametrize(
    ("note", "warns"),
    [
        ("Allergens: sesame in every dish. Ask us for more.", True),
        ("Allergy notice: sesame oil is used throughout, so please tell your server", True),
        ("※ 알레르기 안내: 모든 메뉴 참기름으로 조리, 직원에게 문의", True),
        ("Please tell us about any allergy, such as sesame.", False),
        ("Allergies: guests with a sesame allergy should speak to us.", False),
    ],
)
def test_a_warning_counts_though_it_also_asks_guests_to_speak_up(tmp_path, note, warns):
    menu = menu_of(tmp_path, f'Dish,Price\nRice,2\nKale,3\n"{note}",')
    assert ("sesame" in {mark.allergen for mark in menu.dishes[0].marks}) == warns
    assert not menu.dishes[0].unknown_allergens


def test_dishes_that_have_options_are_not_taken_for_options(tmp_path):
    menu = menu_of(tmp_path, "상품명,판매가,옵션여부\n모카,4500,Y\n홍차,4000,Y\n쿠키,2500,N")
    assert [dish.name for dish in menu.dishes] == ["모카", "홍차", "쿠키"]
