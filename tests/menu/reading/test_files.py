import csv
import io
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from hansang import samples
from hansang.errors import MenuError
from hansang.menu.reading import entries, files, read_menu
from tests.support.menu_files import menu_of, summary, write_workbook
from tests.support.ods_files import ods_row, write_ods

SAMPLE = (samples.MENU / "menu.csv").read_text("utf-8")
ROWS = list(csv.reader(io.StringIO(SAMPLE)))


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def sample_dishes():
    return read_menu([samples.MENU]).dishes


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "menu.toml").write_bytes((samples.MENU / "menu.toml").read_bytes())
    return tmp_path


SAVED_AS = {
    "cp949.csv": SAMPLE.encode("cp949"),
    "excel.CSV": delimited(ROWS).encode("utf-8-sig"),
    "unicode.txt": delimited(ROWS, delimiter="\t").encode("utf-16"),
    "no-mark.txt": delimited(ROWS, delimiter="\t").encode("utf-16-le"),
    "tabs.tsv": delimited(ROWS, delimiter="\t").encode(),
    "semicolons.csv": delimited(ROWS, delimiter=";").encode(),
    "declared.csv": b"sep=|\n" + delimited(ROWS, delimiter="|").encode(),
    "old-mac.csv": delimited(ROWS, lineterminator="\r").encode(),
    "decomposed.csv": unicodedata.normalize("NFD", SAMPLE).encode(),
    "titled.csv": f"달빛마루 메뉴판\n\n{SAMPLE}\n\n".encode(),
    "padded.csv": delimited([["", *(f" {cell}\xa0" for cell in row), ""] for row in ROWS]).encode(),
    "capitals.csv": delimited([[heading.upper() for heading in ROWS[0]], *ROWS[1:]]).encode(),
    "header-again.csv": delimited([*ROWS[:10], [], ROWS[0], *ROWS[10:]]).encode(),
    "really-text.xls": delimited(ROWS, delimiter="\t").encode(),
    "table.md": "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 10, *ROWS[1:]]).encode(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_sample_reads_the_same_however_it_is_saved(name, folder, sample_dishes):
    (folder / name).write_bytes(SAVED_AS[name])
    assert read_menu([folder]).dishes == sample_dishes


def test_sample_reads_the_same_from_xlsx_and_ods(folder, sample_dishes):
    assert read_menu([write_workbook(folder / "menu.xlsx", Sheet1=ROWS)]).dishes == sample_dishes
    assert read_menu([write_ods(folder / "menu.ods", "".join(map(ods_row, ROWS)))]).dishes == sample_dishes


def test_old_excel_file_is_read():
    menu = read_menu([Path(__file__).with_name("old.xls")])
    assert summary(menu) == "김밥 = 3500 [egg]\n라면 = 4000 [soy wheat]"


def test_sheets_are_sections_and_one_of_allergens_is_joined_to_them(tmp_path):
    path = write_workbook(
        tmp_path / "menu.xlsx",
        Cakes=[["Item", "Price"], ["Scone", 3.125]],
        Teas=[["Item", "Price"], ["Assam", 2.1 + 0.2]],
        Allergens=[["Item", "Milk", "Egg"], ["scone", True, False], ["Assam", False, "#N/A"]],
        Info=[["Opening hours", "9 to 5"]],
    )
    menu = read_menu([path])
    assert summary(menu) == "Cakes > Scone = 3.1250 [milk]\nTeas > Assam = 2.3"
    assert [dish.covers for dish in menu.dishes] == [{"milk", "egg"}, {"milk"}]


def test_cell_merged_down_applies_to_each_row_and_one_merged_across_is_a_title(tmp_path):
    rows = [["Dish", "Allergens"], ["From the oven"], ["Scone", "Wheat"], ["Bun"], ["Apple"]]
    path = write_workbook(tmp_path / "menu.xlsx", merged=["A2:B2", "B3:B4"], Sheet1=rows)
    assert summary(read_menu([path])).split("\n") == [
        "From the oven > Scone [wheat]",
        "From the oven > Bun [wheat]",
        "From the oven > Apple",
    ]


def test_hidden_sheet_adds_allergens_but_no_dishes_or_prices(tmp_path):
    old = [["Item", "Price", "Allergens"], ["Scone", 1, "Milk"], ["Eclair", 2, "Egg"]]
    path = write_workbook(tmp_path / "menu.xlsx", hidden=["Old"], Menu=[["Item", "Price"], ["Scone", 3]], Old=old)
    assert summary(read_menu([path])) == "Scone = 3 [milk]"


def test_lock_files_are_ignored_and_files_that_cannot_be_read_are_named(tmp_path):
    for name in ("~$menu.xlsx", ".~lock.menu.csv#", "._menu.csv", "allergens.pdf"):
        (tmp_path / name).write_bytes(b"\x00\x01")
    menu = menu_of(tmp_path, "Dish,Price\nTea,2")
    assert summary(menu) == "Tea = 2"
    assert [problem.split(":")[0] for problem in menu.problems] == ["allergens.pdf"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("allergens.xlsx", b"PK\x03\x04 cut short", "allergens.xlsx: it is damaged"),
        ("allergens.xls", b"\xd0\xcf\x11\xe0 cut short", "allergens.xls: it is corrupt"),
        ("allergens.csv", b'Dish,Allergens\nTea,"milk, so', "line 2: a quote is left open, at the end"),
        ("allergens.csv", b'Dish,Allergens\r\nTea,"milk\r\n', "line 2: a quote is left open, at the end"),
        ("allergens.csv", b"", "allergens.csv is empty"),
        ("allergens.csv", bytes(range(256)), "allergens.csv is neither text nor a workbook"),
        ("allergens.csv", b"Tea," + b"x" * 6000, "row 1: a cell is past the limit"),
        ("allergens.csv", b"Tea,2\n" * 50_001, "past the limit of 50,000 rows"),
        ("allergens.txt", b"Tea 2\n" * 50_001, "past the limit of 50,000 rows"),
        ("allergens.csv", b"Tea" + b",2" * 501, "500 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_unreadable_file_refuses_the_whole_menu(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(MenuError, match=cause):
        menu_of(tmp_path, "Dish,Price\nTea,2")


def test_missing_path_and_empty_folder_are_named(tmp_path):
    with pytest.raises(MenuError, match="no such file"):
        read_menu([tmp_path / "menu.csv"])
    with pytest.raises(MenuError, match="no menu file here"):
        read_menu([tmp_path])


def test_zip_bomb_is_refused(tmp_path):
    path = write_workbook(tmp_path / "menu.xlsx", Sheet1=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(101_000_000))
    with pytest.raises(MenuError, match="unpacks to more than the limit of 100 MB"):
        read_menu([path])


def test_small_workbook_that_repeats_a_cell_millions_of_times_is_refused(tmp_path):
    write_ods(tmp_path / "far.ods", ods_row(["x"], ' table:number-rows-repeated="9000"'))
    with pytest.raises(MenuError, match="past the limit"):
        read_menu([tmp_path / "far.ods"])


def saved(tmp_path, rows, change):
    book = openpyxl.load_workbook(write_workbook(tmp_path / "menu.xlsx", Sheet1=rows))
    change(book.active)
    book.save(tmp_path / "menu.xlsx")
    return read_menu([tmp_path / "menu.xlsx"])


@pytest.mark.parametrize(
    ("value", "code", "price", "currency"),
    [
        (8749.62, '#,##0"원"', "8750", "KRW"),
        (4.3 * 1.09, "[$€-407]#,##0.00", "4.69", "EUR"),
        (1250, "#,##0.00", "1250.00", ""),
        (4500, "0.0,", "4500", ""),
        (7, '#,##0",000원"', "7000", "KRW"),
        (6.5, "# ?/?", "6.5", ""),
        (2.125, "0.000", "2.1250", ""),
    ],
)
def test_price_is_the_one_that_its_cell_shows(tmp_path, value, code, price, currency):
    menu = saved(
        tmp_path, [["Item", "Price"], ["Tea", value]], lambda sheet: setattr(sheet["B2"], "number_format", code)
    )
    assert (summary(menu), menu.currency) == (f"Tea = {price}", currency)


def test_hidden_rows_and_columns_add_allergens_but_no_dishes_or_prices(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True
        sheet.column_dimensions.group("C", "D", hidden=True)

    rows = [["Item", "Price", "Staff price", "Allergens"], ["Scone", 3, 1, "Milk"], ["Eclair", 4, 2, "Egg"]]
    menu = saved(tmp_path, rows, hide)
    assert summary(menu) == "Scone = 3 [milk]"
    assert "of 1 row and 2 columns, hidden or filtered out, only the allergens count" in menu.problems[0]


def test_struck_name_takes_its_dish_off_and_a_struck_price_is_not_charged(tmp_path):
    def strike(sheet):
        sheet["A3"].font = sheet["B4"].font = Font(strike=True)

    rows = [["Item", "Price", "Price"], ["Scone", 3], ["Eclair", 4], ["Bun", 5, 2]]
    assert summary(saved(tmp_path, rows, strike)) == "Scone = 3\nEclair = 4 sold out\nBun = 2"


def test_formula_with_no_saved_result_is_reported_and_clears_no_allergen(tmp_path):
    rows = [["Item", "Price", "Allergens"], ["Scone", 3, "Milk"], ["Bun", "=B2+1", "=C2"]]
    menu = read_menu([write_workbook(tmp_path / "menu.xlsx", Sheet1=rows)])
    assert (menu.dishes[1].prices, menu.dishes[1].covers) == ((), set())
    assert "formulas with no saved result: 2, from row 3" in menu.problems[0]


def test_struck_text_in_markdown_is_not_on_the_menu(tmp_path):
    table = "| Item | Price |\n|---|---|\n| Scone | ~~$4~~ $3 |\n"
    table += "| <del>Eclair</del> | $5 |\n| ~~Pie~~ | ~~$6~~ |\n| Bun | $2 |"
    assert summary(menu_of(tmp_path, menu_md=table)) == "Scone = 3\nEclair = 5 sold out\nPie = 6 sold out\nBun = 2"
    menu = menu_of(tmp_path, menu_md="- Scone ~~$4~~ $3\n- ~~Eclair $5~~\n  Contains: egg\n- Bun $2")
    assert summary(menu) == "Scone = 3\nEclair = 5 [egg] sold out\nBun = 2"


@pytest.mark.parametrize("gone", ["hidden", "struck"])
def test_rows_below_a_dish_that_is_off_the_menu_keep_their_meaning(tmp_path, gone):
    def take_off(sheet):
        sheet.row_dimensions[3].hidden = gone == "hidden"
        for cell in sheet[3]:
            cell.font = Font(strike=gone == "struck")

    rows = [["Category", "Item", "Price", "Allergens"], ["Cold", "Ice", 2, "milk"], ["Baked", "Tart", 4, "peanut"]]
    menu = saved(tmp_path, [*rows, [None, "Slice", 3, "〃"]], take_off)
    on_sale = [line for line in summary(menu).split("\n") if not line.endswith("sold out")]
    assert on_sale == ["Cold > Ice = 2 [milk]", "Baked > Slice = 3 [peanut]"]


def test_a_hidden_column_of_ingredients_still_shows_its_allergens(tmp_path):
    rows = [["Item", "Price", "Ingredients"], ["Dip", 3, "tahini, lemon"]]
    menu = saved(tmp_path, rows, lambda sheet: sheet.column_dimensions.group("C", "C", hidden=True))
    assert (summary(menu), menu.dishes[0].description) == ("Dip = 3 [sesame?]", "")


def test_a_format_does_not_round_away_an_allergen_s_number(tmp_path):
    rows = [["메뉴", "가격", "알레르기"], ["강정", 3000, 4.6], ["식혜", 2000, "①②"]]
    menu = saved(tmp_path, rows, lambda sheet: setattr(sheet["C2"], "number_format", "0"))
    assert summary(menu) == "강정 = 3000 [peanut wheat]\n식혜 = 2000 [egg milk]"


def test_one_korean_word_in_an_english_cp949_file_is_still_an_allergen(tmp_path):
    rows = "".join(
        f"Bowl {name},7000,Warm rice with whatever the market has today,none\n" for name in "ABCDEFGHIJKLMNOP"
    )
    (tmp_path / "menu.csv").write_bytes(f"Item,Price,About,Allergens\n{rows}Fritter,5000,Crisp,잣".encode("cp949"))
    assert summary(read_menu([tmp_path])).endswith("Fritter = 5000 [pine_nut]")


@pytest.mark.parametrize(("module", "limit"), [(files, "MAX_BYTES"), (entries, "MAX_ENTRIES")])
def test_menu_past_a_limit_is_refused(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(MenuError, match="the limit of"):
        read_menu([samples.MENU / "menu.csv"])
