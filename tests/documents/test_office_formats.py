from datetime import date

import docx
import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support import hwp_files as hwp

GRID = [["구분", "지역", "식비"], ["해외", "아시아", "60,000"], ["", "유럽", "95,000"]]
ROWS = ["구분: 해외 | 지역: 아시아 | 식비: 60,000", "구분: 해외 | 지역: 유럽 | 식비: 95,000"]
CELLS = [
    (text, r, c, 2 if text == "해외" else 1, 1) for r, row in enumerate(GRID) for c, text in enumerate(row) if text
]


def fill(table):
    table.cell(1, 0).merge(table.cell(2, 0))
    for text, row, column, _, _ in CELLS:
        table.cell(row, column).text = text


def test_a_word_document_keeps_headings_lists_and_merged_cells(tmp_path, read):
    document = docx.Document()
    document.add_heading("출장 규정", 1)
    document.add_paragraph().add_run("식비").bold = True
    document.add_paragraph("영수증을 냅니다.", "List Bullet")
    fill(document.add_table(3, 3))
    document.save(tmp_path / "a.docx")
    [passage] = read("a.docx")
    assert passage["heading"] == "출장 규정 > 식비"
    assert passage["text"].split("\n")[2:] == ["영수증을 냅니다.", *ROWS]


def test_a_slide_is_a_page_with_its_tables_charts_groups_and_notes(tmp_path, read):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "출장비"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 900, 9, 9).text = "묶인 글"
    fill(slide.shapes.add_table(3, 3, 0, 100, 900, 90).table)
    figures = CategoryChartData()
    figures.categories = ["봄"]
    figures.add_series("건수", [12])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 500, 9, 9, figures)
    slide.notes_slide.notes_text_frame.text = "발표자 메모"
    deck.save(tmp_path / "a.pptx")
    [passage] = read("a.pptx")
    assert (passage["page"], passage["heading"]) == (2, "출장비")
    assert passage["text"].split("\n") == ["출장비", *ROWS, "봄 | 건수: 12", "묶인 글", "발표자 메모"]


def test_a_workbook_gives_its_visible_sheets_row_by_row(tmp_path, lines):
    book = openpyxl.Workbook()
    book.active.title = "출장"
    for row in [[], ["출장비 기준"], *GRID]:
        book.active.append(row)
    book.active.merge_cells("A2:C2")
    book.active.merge_cells("A4:A5")
    dates = book.create_sheet("Dates")
    dates.append(["Day", "Guests"])
    dates.append([date(2024, 3, 1), 12.0])
    book.create_sheet("Empty")
    hidden = book.create_sheet("Salaries")
    hidden.append(["private"])
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert lines("a.xlsx") == ["출장", "출장비 기준", *ROWS, "Dates", "Day: 2024-03-01 | Guests: 12"]


def test_hwp_has_no_junk_from_control_codes_and_keeps_merged_cells(tmp_path, lines):
    text = hwp.control(2, "secd") + "출장" + hwp.control(9) + "안내\n둘째 줄"
    footer = hwp.record(71, 1, b"toof") + hwp.paragraph("꼬리말", 2)
    hwp.write_hwp(tmp_path / "a.hwp", hwp.paragraph(text) + footer + hwp.table(CELLS))
    assert lines("a.hwp") == ["출장 안내", "둘째 줄", *ROWS]


def test_hwpx_keeps_what_follows_a_tab_and_keeps_merged_cells(tmp_path, lines):
    hwp.write_hwpx(tmp_path / "a.hwpx", hwp.xml_paragraph("출장<tab/>안내<lineBreak/>둘째 줄") + hwp.xml_table(CELLS))
    assert lines("a.hwpx") == ["출장 안내", "둘째 줄", *ROWS]


def test_the_paragraphs_of_an_hwpx_cell_do_not_run_together(tmp_path, lines):
    hwp.write_hwpx(tmp_path / "a.hwpx", hwp.xml_table([("정원", 0, 0, 1, 1), ("10\n20", 0, 1, 1, 1)]))
    assert lines("a.hwpx") == ["정원 | 10 20"]


def test_hwpx_sections_are_read_in_order_even_under_the_other_suffix(tmp_path, lines):
    hwp.write_hwpx(tmp_path / "a.hwp", *(hwp.xml_paragraph(f"구역 {n}") for n in range(12)))
    assert lines("a.hwp") == [f"구역 {n}" for n in range(12)]


def test_typed_numbers_make_headings_but_not_of_a_list(tmp_path, read):
    typed = [
        "Ⅰ. 행사 안내",
        "1. 개요",
        "가. 장  소: 강당",
        "2. 준비물",
        "아래 물품을 가져온다.",
        "1. 필기구",
        "2. 신분증",
    ]
    hwp.write_hwpx(tmp_path / "a.hwpx", "".join(map(hwp.xml_paragraph, typed)))
    passages = read("a.hwpx")
    assert [passage["heading"] for passage in passages] == ["Ⅰ. 행사 안내 > 1. 개요", "Ⅰ. 행사 안내 > 2. 준비물"]
    assert passages[0]["text"].endswith("가. 장소: 강당")
