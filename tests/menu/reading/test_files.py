import csv
import io
import unicodedata
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

from hansang import samples
from hansang.errors import MenuError
from hansang.menu.reading import entries, files, read_menu
from tests.support.menu_files import menu_of, summary, write_workbook

SAMPLE = (samples.MENU / "menu.csv").read_text("utf-8")
ROWS = list(csv.reader(io.StringIO(SAMPLE)))


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def write_ods(path, table):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f'<office:spreadsheet><table:table table:name="Sheet1">{table}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>",
        )
    return path


def ods_row(cells, repeated=""):
    cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
    row = "".join(cell.format(repeated.replace("rows", "columns"), escape(text)) for text in cells)
    return f"<table:table-row{repeated}>{row}</table:table-row>"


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


def test_cell_merged_down_speaks_for_each_row_and_one_merged_across_is_a_title(tmp_path):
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
        ("allergens.xlsx", b"PK\x03\x04 cut short", "allergens.xlsx can't be opened as a workbook: it is damaged"),
        ("allergens.xls", b"\xd0\xcf\x11\xe0 cut short", "allergens.xls can't be opened as a workbook"),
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


def test_small_workbook_that_spans_millions_of_cells_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = "x"
    book.save(tmp_path / "far.xlsx")
    write_ods(tmp_path / "far.ods", ods_row(["x"], ' table:number-rows-repeated="9000"'))
    for name in ("far.xlsx", "far.ods"):
        with pytest.raises(MenuError, match="with the empty ones between them, are past the limit"):
            read_menu([tmp_path / name])


@pytest.mark.parametrize(("module", "limit"), [(files, "MAX_BYTES"), (entries, "MAX_ENTRIES")])
def test_menu_past_a_limit_is_refused(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(MenuError, match="the limit of"):
        read_menu([samples.MENU / "menu.csv"])
