import csv
import io
import json

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from hansang import samples
from hansang.documents import tesseract
from hansang.menu.allergens import ALLERGENS, KOREAN_LABEL
from hansang.menu.importing import drafting, sheet
from hansang.menu.importing.sources import sources_in
from hansang.menu.model import Dish, Mark, Menu, Price
from hansang.menu.reading import read_menu
from tests.support.cli import hansang
from tests.support.menu_files import summary, write_workbook
from tests.support.openai_double import Failure

LINES = [
    ("Soups", ""),
    ("Leek Soup", "$6.50"),
    ("with cream and chives", ""),
    ("Lentil Soup", "$5.75"),
    ("Grills", ""),
    ("Lamb Skewer", "$14.00"),
    ("with a peanut dip", ""),
]
READ = "Soups > Leek Soup = 6.50\nSoups > Lentil Soup = 5.75\nGrills > Lamb Skewer = 14.00"


def write_pdf(path):
    page = Canvas(str(path))
    for number, (text, price) in enumerate(LINES):
        page.setFont("Helvetica", 18 if text in ("Soups", "Grills") else 11)
        page.drawString(70, 760 - 28 * number, text)
        page.drawRightString(500, 760 - 28 * number, price)
    page.save()


def write_docx(path):
    document = docx.Document()
    for text, price in LINES:
        document.add_paragraph(f"{text}\t{price}", "Heading 1" if text in ("Soups", "Grills") else None)
    document.save(path)


def write_html(path):
    tags = [("h2" if text in ("Soups", "Grills") else "p", f"{text} <span>{price}</span>") for text, price in LINES]
    path.write_text("".join(f"<{tag}>{text}</{tag}>" for tag, text in tags), "utf-8")


def write_png(path):
    picture = Image.new("RGB", (1100, 700), "white")
    for number, (text, price) in enumerate(LINES):
        font = ImageFont.load_default(54 if text in ("Soups", "Grills") else 34)
        ImageDraw.Draw(picture).text((70, 50 + 80 * number), f"{text}  {price}", "black", font)
    picture.save(path)


WRITERS = {"pdf": write_pdf, "docx": write_docx, "html": write_html, "png": write_png}


@pytest.fixture
def imported(tmp_path):
    """The sheet's rows and the menu that they read as. `source` is a kind of file, or the text of a CSV."""

    def run(source, *options):
        path = tmp_path / f"card.{source if source in WRITERS else 'csv'}"
        WRITERS.get(source, lambda path: path.write_text(source, "utf-8"))(path)
        done = hansang("menu", "import", path, "-o", tmp_path / "out" / "menu.csv", *options)
        assert done.returncode == 0, done.stderr
        text = (tmp_path / "out" / "menu.csv").read_text("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text))), read_menu([tmp_path / "out"])

    return run


def dish(name, amount=None, section="Soups", **others):
    blank = {key: [] for key in ("other_names", "contains", "may_contain", "diets", "notes", "unsure")}
    prices = [{"size": "", "amount": amount}] if amount else []
    return {"section": section, "name": name, "prices": prices, "description": "", "sold_out": False} | blank | others


def transcript(*dishes, currency="$", notes=()):
    return {"currency": currency, "dishes": list(dishes), "notes": list(notes)}


LEEK = dish("Leek Soup", "6.50", description="with cream and chives")
LENTIL = dish("Lentil Soup", "5.75")
LAMB = dish("Lamb Skewer", "14.00", "Grills", description="with a peanut dip")


def checks(rows):
    return {row["Name"]: row["Check"] for row in rows if row["Check"]}


@pytest.mark.parametrize("kind", ["pdf", "docx", "html"])
def test_a_document_is_imported_with_no_model_and_says_that_it_guessed(imported, kind):
    rows, menu = imported(kind)
    assert summary(menu) == READ
    assert menu.dishes[2].description == "with a peanut dip"
    assert list(checks(rows)) == [""]
    assert "guessing at its layout" in checks(rows)[""]


@pytest.mark.skipif(bool(tesseract.install_hint()), reason="needs Tesseract")
def test_every_row_from_a_photo_is_marked(imported):
    rows, menu = imported("png")
    assert [str(dish.prices[0].amount) for dish in menu.dishes] == ["6.50", "5.75", "14.00"]
    assert all("Price: read from a picture" in row["Check"] for row in rows if row["Name"])


def test_a_photo_that_nothing_can_read_says_what_would(tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "install_hint", lambda: "Install Tesseract.")
    write_png(tmp_path / "card.png")
    done = hansang("menu", "import", tmp_path / "card.png", "-o", tmp_path / "menu.csv")
    assert done.returncode == 1
    assert "Install Tesseract" in done.stderr
    assert not (tmp_path / "menu.csv").exists()


@pytest.mark.parametrize("name", ["menu.csv", "menu.xlsx"])
def test_the_sample_menu_loses_nothing_on_its_way_through_the_sheet(tmp_path, name):
    assert hansang("menu", "import", samples.MENU, "-o", tmp_path / name).returncode == 0
    (tmp_path / "menu.toml").write_bytes((samples.MENU / "menu.toml").read_bytes())
    assert read_menu([tmp_path]).dishes == read_menu([samples.MENU]).dishes


def test_a_spreadsheet_is_not_opened_again_once_it_is_loaded(tmp_path):
    path = write_workbook(tmp_path / "menu.xlsx", Sheet1=[["Name", "Price"], ["Leek Soup", "6.50"]])
    sources = sources_in([path])
    path.write_bytes(b"")
    assert [dish.name for dish in drafting.without_model(sources).dishes] == ["Leek Soup"]


def test_sizes_add_ons_and_a_section_s_notes_are_kept(imported):
    source = "Item,Small,Large\nPIZZAS:,,\nFunghi,8,11\n"
    source += '"All pizzas: add olives (Small $1, Large $2)",,\nAll pizzas: minimum 2,,'
    rows, menu = imported(source)
    assert [(row["Size"], row["Price"]) for row in rows[:2]] == [("Small", "8"), ("Large", "11")]
    [pizza] = menu.dishes
    assert (pizza.minimum, [price.amount for price in pizza.add_ons[0].prices]) == (2, [1, 2])


def test_a_chart_s_missing_column_does_not_become_checked(imported):
    rows, menu = imported("Dish,Milk,Egg,Soy,Wheat,Peanut\nWaffle,Yes,Yes,Yes,Yes,Yes\nSorbet,No,No,No,No,No")
    assert [row["Allergens"] for row in rows] == ["egg, milk, peanut, soy, wheat, ?", "?"]
    assert "no data on" in rows[1]["Check"]
    assert all(dish.unknown_allergens for dish in menu.dishes)


def test_a_priced_line_that_gave_no_dish_is_listed(imported, model):
    model.will(transcript(LEEK, LAMB))
    rows, _ = imported("html")
    assert 'no dish came from "Lentil Soup $5.75"' in rows[-1]["Check"]


def test_a_correct_transcript_has_no_remarks_and_the_model_saw_the_page(imported, model):
    model.will(transcript(LEEK, LENTIL, LAMB))
    rows, menu = imported("pdf")
    assert (summary(menu), checks(rows)) == (READ, {})
    assert "data:image/jpeg;base64," in json.dumps(model.requests)


def test_options_keep_the_pictures_or_the_whole_menu_from_the_model(imported, model, tmp_path):
    imported("pdf", "--no-model")
    assert not model.requests
    (tmp_path / "out" / "menu.csv").unlink()
    model.will(transcript(LEEK, LENTIL, LAMB))
    imported("pdf", "--no-pictures")
    assert "data:image" not in json.dumps(model.requests)


def test_an_invented_price_or_dish_is_not_served(imported, model):
    model.will(transcript(LEEK, dish("Lentil Soup", "5.25"), LAMB, dish("Lobster Roll", "14.00", "Grills")))
    rows, menu = imported("html")
    by_name = {dish.name: dish for dish in menu.dishes}
    assert by_name["Lentil Soup"].prices == ()
    assert by_name["Lobster Roll"].sold_out
    assert "5.25, which is not in the file's text" in checks(rows)["Lentil Soup"]
    assert checks(rows)["Lobster Roll"].startswith("Name: not in the file's text")


def test_prices_given_to_each_other_s_dish_are_marked(imported, model):
    model.will(transcript(LEEK | {"prices": LENTIL["prices"]}, LENTIL | {"prices": LEEK["prices"]}, LAMB))
    rows, _ = imported("html")
    assert {name for name, remark in checks(rows).items() if "not beside this name" in remark} == {
        "Leek Soup",
        "Lentil Soup",
    }


def test_an_allergen_in_a_description_that_the_model_dropped_still_counts(imported, model):
    model.will(transcript(LEEK, LENTIL, LAMB | {"description": ""}))
    rows, menu = imported("html")
    assert summary(menu).endswith("Lamb Skewer = 14.00 [peanut?]")
    assert "shows peanut" in checks(rows)["Lamb Skewer"]


def test_a_model_adds_allergens_and_takes_none_away(imported, model):
    model.will(transcript(dish("Scone", "3", "", contains=["egg"]), dish("Bun", "2", "")))
    rows, menu = imported('Dish,Price,Allergens\nScone,3,milk\nBun,2,"egg, sesame"\nTart,4,pnut')
    assert summary(menu) == "Scone = 3 [egg milk]\nBun = 2 [egg sesame]\nTart = 4"
    assert checks(rows)["Scone"] == "Allergens: the model added egg."
    assert menu.dishes[2].unknown_allergens


def test_a_list_that_only_the_model_read_clears_nothing_until_the_owner_confirms_it(imported, model):
    model.will(transcript(LEEK | {"contains": ["milk"]}, LENTIL | {"contains": ["celery"]}, LAMB))
    rows, menu = imported("png")
    assert [row["Allergens"] for row in rows[:3]] == ["milk, ?", "celery, ?", ""]
    assert not any(dish.covers for dish in menu.dishes)


def test_a_warning_about_the_whole_menu_counts_though_the_model_left_it_out(imported, model):
    model.will(transcript(dish("Flat Cake", "3", "")))
    _, menu = imported("Dish,Price\nFlat Cake,3\nAll our dishes may contain sesame.,")
    assert summary(menu) == "Flat Cake = 3 [sesame?]"


def test_won_printed_in_thousands_are_written_in_full(imported, model):
    model.will(transcript(dish("유자차", "5500", ""), dish("대추차", "6000", ""), currency="KRW"))
    rows, menu = imported("메뉴,가격\n유자차,5.5\n대추차,6.0")
    assert (summary(menu), menu.currency) == ("유자차 = 5500\n대추차 = 6000", "KRW")
    assert list(checks(rows)) == [""]


def test_a_failing_model_is_an_error_and_writes_nothing(tmp_path, model):
    model.will(Failure(401))
    write_html(tmp_path / "card.html")
    assert hansang("menu", "import", tmp_path / "card.html", "-o", tmp_path / "menu.csv").returncode == 1
    assert not (tmp_path / "menu.csv").exists()


def test_a_sheet_that_exists_is_never_written_over(tmp_path):
    (tmp_path / "menu.csv").write_text("my corrections", "utf-8")
    done = hansang("menu", "import", samples.MENU, "-o", tmp_path / "menu.csv")
    assert (done.returncode, (tmp_path / "menu.csv").read_text("utf-8")) == (1, "my corrections")


def test_a_name_like_a_formula_stays_text_and_a_doubtful_cell_is_yellow(imported, tmp_path):
    rows, menu = imported("Dish,Price\n=Tea(),2\nCoffee,3\nCake,")
    assert (rows[0]["Name"], menu.dishes[0].name) == ("'=Tea()", "=Tea()")
    hansang("menu", "import", tmp_path / "card.csv", "-o", tmp_path / "menu.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "menu.xlsx").active
    assert (cells["B2"].value, cells["B2"].data_type) == ("=Tea()", "s")
    assert [cell.coordinate for row in cells for cell in row if cell.fill.patternType] == ["E4", "L4"]


MARKS = st.dictionaries(st.sampled_from(sorted(ALLERGENS)), st.sampled_from(["contains", "may_contain", "removable"]))
COVERS = st.sampled_from([frozenset(), frozenset(KOREAN_LABEL), frozenset({"milk", "egg"}), frozenset(ALLERGENS)])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(MARKS, COVERS), min_size=1, max_size=4), st.sampled_from(["Plate", "접시"]))
def test_the_sheet_loses_no_allergen_and_clears_none(tmp_path_factory, listed, name):
    dishes = tuple(
        Dish(
            name=f"{name} {'ABCD'[number]}",
            prices=(Price(amount=9),),
            marks=tuple(Mark(allergen=allergen, level=level, basis="declared") for allergen, level in marks.items()),
            covers=covers,
        )
        for number, (marks, covers) in enumerate(listed)
    )
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(sheet.as_csv(sheet.rows_of(Menu(dishes=dishes))))
    for before, after in zip(dishes, read_menu([path]).dishes, strict=True):
        assert {mark.allergen for mark in before.marks} <= {mark.allergen for mark in after.marks}
        gained = {a for a in after.covers & ALLERGENS.keys() if before.covers.isdisjoint([a, ALLERGENS[a]])}
        assert after.unknown_allergens or not gained


@pytest.mark.parametrize("name", ["card.pdf", "card.jpg", "card.docx", "card.xlsx", "card.exe"])
def test_a_damaged_file_is_named_and_never_reaches_the_model(tmp_path, model, name):
    (tmp_path / name).write_bytes(bytes(range(256)))
    done = hansang("menu", "import", tmp_path / name, "-o", tmp_path / "menu.csv")
    assert (done.returncode, model.requests) == (1, [])
    assert done.stderr.startswith(f"hansang: {name}")


def test_a_list_in_a_pdf_never_counts_as_complete(tmp_path):
    page = Canvas(str(tmp_path / "card.pdf"))
    for number, line in enumerate(["Flan $4", "Allergens: egg", "Jelly $3", "Allergens: none"]):
        page.drawString(70, 760 - 30 * number, line)
    page.save()
    hansang("menu", "import", tmp_path / "card.pdf", "-o", tmp_path / "menu.csv")
    menu = read_menu([tmp_path / "menu.csv"])
    assert summary(menu) == "Flan = 4 [egg]\nJelly = 3"
    assert not any(dish.covers for dish in menu.dishes)


def test_every_row_is_marked_when_several_look_misread(tmp_path):
    lines = ["Flan $4", "Jelly $3", "with cream $1", "and a wafer $2"]
    (tmp_path / "card.html").write_text("".join(f"<p>{line}</p>" for line in lines), "utf-8")
    hansang("menu", "import", tmp_path / "card.html", "-o", tmp_path / "menu.csv")
    problems = read_menu([tmp_path / "menu.csv"]).problems
    assert 'check "Flan". Name: other rows look misread' in problems[0]


def test_a_web_page_that_needs_javascript_says_what_to_do(tmp_path):
    (tmp_path / "card.html").write_text("<div id=app></div><script>draw()</script>", "utf-8")
    assert "print it to a PDF" in hansang("menu", "import", tmp_path / "card.html", "-o", tmp_path / "menu.csv").stderr


def test_a_clear_table_keeps_its_prices_and_inferred_allergens_whatever_the_model_says(imported, model):
    model.will(transcript(dish("House Bowl", "2.10", "")))
    rows, menu = imported("Description,Item,Price,Cost\nwith tahini,House Bowl,8.00,2.10")
    assert summary(menu) == "House Bowl = 8.00 [sesame?]"
    assert "The model read 2.10" in rows[0]["Check"]
