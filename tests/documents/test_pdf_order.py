import cProfile
import pstats
import random
import re
from itertools import accumulate
from textwrap import wrap

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from hansang.documents import read_blocks
from hansang.documents.formats.pdf.reading_order import regions
from hansang.documents.formats.pdf.words import PdfWord
from tests.support.pdf_files import drawing, shown, write_raw

KOREAN_FONT = "HYSMyeongJo-Medium"
registerFont(UnicodeCIDFont(KOREAN_FONT))
PROSE = [
    "Allotments are let from the first of March, and the rent for a whole year is due before any digging begins.",
    "Water may be drawn from the tank by the north gate, but hoses are allowed only before nine in the morning.",
    "Bonfires are lit on the first Sunday of each month, and someone must stay with them until the ashes are cold.",
]
ORDERS = {
    "by rows": lambda cells: sorted(cells, key=lambda cell: (-cell[1], cell[0])),
    "by columns": lambda cells: sorted(cells, key=lambda cell: (cell[0], -cell[1])),
    "right to left": lambda cells: sorted(cells, key=lambda cell: (-cell[0], -cell[1])),
    "upwards": lambda cells: sorted(cells, key=lambda cell: (cell[1], cell[0])),
    "shuffled": lambda cells: random.Random(1).sample(cells, len(cells)),
}


@pytest.fixture(params=ORDERS)
def blocks(request, tmp_path):
    """The blocks of a page with each text at its place, drawn in each order."""

    def read(cells, font="Helvetica"):
        with drawing(tmp_path / "a.pdf") as canvas:
            canvas.setFont(font, 10)
            for cell in ORDERS[request.param](cells):
                canvas.drawString(*cell)
        return [block.text for block in read_blocks(tmp_path / "a.pdf")]

    return read


def column(x, y, lines, step=12):
    return [(x, y - step * number, line) for number, line in enumerate(lines) if line]


def table(y, rows, xs=(60, 200, 340, 450)):
    return [cell for x, texts in zip(xs, zip(*rows, strict=True), strict=False) for cell in column(x, y, texts, 18)]


@pytest.mark.parametrize(("count", "width"), [(2, 30), (2, 44), (3, 28)])
def test_columns_are_read_one_after_the_other_between_a_title_and_a_footer(blocks, count, width):
    cells = [cell for at in range(count) for cell in column(50 + at * 500 // count, 700, wrap(PROSE[at], width))]
    around = [(250, 740, "Notes for tenants."), (50, 80, "Printed in spring.")]
    assert blocks(cells + around) == ["Notes for tenants.", *PROSE[:count], "Printed in spring."]


@pytest.mark.parametrize("step", [9.5, 11, 13])
def test_long_columns_whose_lines_are_out_of_step_are_read_one_after_the_other(blocks, step):
    left, right = (wrap(" ".join(texts * 3), 40) for texts in (PROSE, PROSE[::-1]))
    assert " ".join(blocks(column(50, 700, left) + column(300, 695, right, step))) == " ".join(left + right)


def test_korean_columns_are_read_one_after_the_other(blocks):
    left = ["텃밭은 해마다 삼월 첫날부터 빌려 주며", "한 해의 사용료는 밭을 갈기 전까지 모두", "관리인에게 내야 한다."]
    right = ["물은 북문 옆에 있는 물통에서 길어 쓰고", "호스는 아침 아홉 시가 되기 전까지만 쓸", "수 있다."]
    found = blocks(column(50, 700, left, 15) + column(320, 700, right, 15), KOREAN_FONT)
    assert [text.replace(" ", "") for text in found] == ["".join(side).replace(" ", "") for side in (left, right)]


def test_paragraphs_are_read_from_the_top_down(blocks):
    assert blocks([cell for at in range(3) for cell in column(60, 700 - 50 * at, wrap(PROSE[at], 70))]) == PROSE


def test_a_sentence_runs_on_into_the_next_column(blocks):
    lines = wrap(f"{PROSE[0]} {PROSE[1]}", 36)
    assert " ".join(blocks(column(50, 700, lines[:4]) + column(300, 700, lines[4:]))) == f"{PROSE[0]} {PROSE[1]}"
    assert any(PROSE[1] in text for text in blocks(column(50, 700, lines[:4]) + column(300, 700, lines[4:])))


@pytest.mark.parametrize(
    "rows",
    [
        [("Plot", "Rent"), ("Half", "$40"), ("Whole", "$75"), ("Corner", "$60")],
        [("Plot", "Soil", "Tenant"), ("North", "Clay", "Ahn"), ("East", "Sand", "Bell"), ("West", "Loam", "Cruz")],
        [("Seed", "Packs", "Grower", "Price"), ("Bean", "12", "Ahn", "3"), ("Kale", "9", "Bell", "4")],
        [("Tool", "Terms", "Keeper"), *((tool, "is lent for a week at most", "Ahn") for tool in ("Hoe", "Axe", "Saw"))],
        [("Plot", "Shed", "Rent"), ("North", "", "40"), ("East", "Yes", "75"), ("West", "", "60")],
    ],
)
def test_a_table_is_read_across(blocks, rows):
    labelled = [" | ".join(f"{a}: {b}" for a, b in zip(rows[0], row, strict=True) if b) for row in rows[1:]]
    assert blocks([(60, 740, PROSE[0]), *table(700, rows), (60, 600, PROSE[1])]) == [PROSE[0], *labelled, PROSE[1]]


def test_a_wrapped_cell_stays_in_its_row(blocks):
    cells = table(700, [("Tool", "Use", "Fee"), ("Tiller", "Breaks up new ground in", "9")])
    cells += [(200, 670, "the autumn"), *table(652, [("Shears", "Hedges", "2"), ("Ladder", "Fruit trees", "3")])]
    assert blocks(cells)[0] == "Tool: Tiller | Use: Breaks up new ground in the autumn | Fee: 9"


def test_a_table_under_two_columns_is_not_cut_at_their_gap(blocks):
    cells = column(50, 700, wrap(PROSE[0], 34)) + column(300, 700, wrap(PROSE[1], 34))
    rows = [("Plot", "Soil", "Rent"), ("North", "Clay", "40"), ("East", "Sand", "75")]
    assert blocks(cells + table(630, rows)) == [
        *PROSE[:2],
        "Plot: North | Soil: Clay | Rent: 40",
        "Plot: East | Soil: Sand | Rent: 75",
    ]


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("described", [False, True])
@pytest.mark.parametrize("dots", ["", " . . . . . . . . . ."])
def test_a_menu_is_read_column_by_column_with_each_price_beside_its_dish(blocks, count, described, dots):
    sections = {"Soups": ["Leek", "Onion", "Bean"], "Pies": ["Pork", "Game", "Fish"], "Cakes": ["Plum", "Lime", "Nut"]}
    cells, expected = [], []
    for at, (section, names) in enumerate(list(sections.items())[:count]):
        x = 40 + 185 * at
        cells.append((x, 700, section))
        expected.append(section)
        for row, name in enumerate(names):
            y, price = 680 - 28 * row, f"{7 + at + row}.50"
            cells += [(x, y, name + dots), (x + 130, y, price), *[(x, y - 14, "with bread")] * described]
            expected += [f"{name} {price}", *["with bread"] * described]
    assert [" ".join(text.replace("|", "").replace("…", "").split()) for text in blocks(cells)] == expected


@pytest.mark.parametrize("header", [[], [(60, 720, "Job"), (400, 720, "Fee")]])
@pytest.mark.parametrize("space", [0, 12])
def test_a_price_is_not_joined_to_the_description_of_the_item_above(tmp_path, lines, header, space):
    with drawing(tmp_path / "a.pdf") as canvas:
        for cell in header:
            canvas.drawString(*cell)
        for at, name in enumerate(["Digging", "Mowing", "Pruning"]):
            y = 700 - (36 + space) * at
            for cell in [
                *column(60, y, [name, "Done by two of our own gardeners, who", "bring their tools."]),
                (400, y, f"${at + 5}"),
            ]:
                canvas.drawString(*cell)
    priced = [re.sub(r"Job: |\| |Fee: ", "", line) for line in lines("a.pdf") if "$" in line]
    assert priced == ["Digging $5", "Mowing $6", "Pruning $7"]


def test_a_subheading_in_a_table_joins_no_row_and_the_headings_hold_under_it(blocks):
    rows = [("Plot", "Soil", "Tenant"), ("North", "Clay", "Ahn"), ("New plots", "", ""), ("East", "Sand", "Bell")]
    assert blocks(table(700, rows)) == [
        "Plot: North | Soil: Clay | Tenant: Ahn",
        "New plots",
        "Plot: East | Soil: Sand | Tenant: Bell",
    ]


def test_a_heading_over_empty_cells_is_kept(blocks):
    rows = [("Plot", "Rent", "Signature"), ("North", "40", ""), ("East", "75", "")]
    assert blocks(table(700, rows)) == ["Plot | Rent | Signature", "Plot: North | Rent: 40", "Plot: East | Rent: 75"]


def test_figures_that_were_drawn_apart_stay_two_however_close(tmp_path, lines):
    write_raw(tmp_path / "a.pdf", shown(60, 700, "41.5") + shown(60, 600, "Yield") + shown(80, 702, "42.5"))
    assert lines("a.pdf") == ["41.5 42.5", "Yield"]


@pytest.mark.parametrize("pieces_first", [True, False])
def test_a_line_stays_whole_when_pieces_of_it_are_printed_again(tmp_path, lines, pieces_first):
    parts = ["W", "ate", "r ", "comes ", "fr", "om ", "th", "e ", "ta", "nk."]
    lefts = accumulate((stringWidth(part, "Helvetica", 10) for part in parts), initial=60)
    whole = [shown(left, 700, part) for left, part in zip(lefts, parts, strict=False)]
    first, second = (whole[::2], whole) if pieces_first else (whole, whole[::2])
    between = [shown(60, 600 - 20 * at, f"Plot {at}.") for at in range(6)]
    write_raw(tmp_path / "a.pdf", "".join(first + between + second))
    assert lines("a.pdf")[0] == "Water comes from the tank."


def test_hebrew_is_read_from_right_to_left(tmp_path, lines):
    sentence = "הגינה סגורה ביום שני"
    letters = sorted(set(sentence) - {" "})
    codes = {letter: chr(ord("a") + at) for at, letter in enumerate(letters)}
    names = " ".join(f"/uni{ord(letter):04X}" for letter in letters)
    font = (
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Garden /Encoding << /Differences [97 {names}] >> "
        f"/FirstChar 32 /LastChar 122 /Widths [{'500 ' * 91}] >>"
    )
    write_raw(tmp_path / "a.pdf", shown(300, 700, sentence[::-1].translate(str.maketrans(codes))), font=font)
    assert lines("a.pdf") == [sentence]


@pytest.mark.parametrize("angle", [90, 270])
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_sideways_table_keeps_its_rows_and_its_place(tmp_path, lines, angle, rotation):
    with drawing(tmp_path / "a.pdf") as canvas:
        canvas.drawString(60, 560, PROSE[0])
        canvas.drawString(60, 60, PROSE[1])
        canvas.translate(300, 300)
        canvas.rotate(angle)
        for cell in table(0, [("Plot", "Soil", "Rent"), ("North", "Clay", "40"), ("East", "Sand", "75")], (0, 70, 140)):
            canvas.drawString(*cell)
        canvas.setPageRotation(rotation)
    rows = ["Plot: North | Soil: Clay | Rent: 40", "Plot: East | Soil: Sand | Rent: 75"]
    assert lines("a.pdf") == [PROSE[0], *rows, PROSE[1]]


@seed(1)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 25), st.sampled_from([*PROSE, "12.50", "•", "a", ""]))))
def test_ordering_loses_no_word_and_doubles_none(places):
    words = [PdfWord(text, 40 * x, 40 * x + 2 * len(text), 7 * y, 8 + x % 3) for x, y, text in places]
    assert sorted(id(word) for region in regions(words) for word in region) == sorted(map(id, words))


def prose_page(canvas, size):
    for x in (50, 300):
        for cell in column(x, 12 * size, wrap(PROSE[0], 30) * (size // 4)):
            canvas.drawString(*cell)


def ruled_page(canvas, size):
    for x, y, text in ORDERS["shuffled"](table(18 * size, [(f"Plot {n}", "Clay", str(n)) for n in range(size)])):
        canvas.drawString(x, y, text)
        canvas.line(x, y + 3, x + 8, y + 3)


def form_page(canvas, size):
    for x, y, text in column(60, 18 * size, [f"Plot {n}:" for n in range(size)], 18):
        canvas.drawString(x, y, text)
        canvas.acroForm.textfield(name=f"plot{y}", x=120, y=y - 3, height=14, value="Ahn")


def many_pages(canvas, size):
    for _ in range(size // 10):
        prose_page(canvas, 20)
        canvas.showPage()


@pytest.mark.parametrize("draw", [prose_page, ruled_page, form_page, many_pages])
def test_work_grows_in_step_with_size(tmp_path, draw):
    def calls(size):
        with drawing(tmp_path / "a.pdf") as canvas:
            canvas.setPageSize((600, 20 * size))
            draw(canvas, size)
        with cProfile.Profile() as profile:
            read_blocks(tmp_path / "a.pdf")
        return pstats.Stats(profile).total_calls

    calls(20)  # Imports and caches.
    assert calls(320) < 4.6 * calls(80)
