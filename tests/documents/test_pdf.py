import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from hansang.errors import DocumentError

KOREAN_FONT = "HYSMyeongJo-Medium"
registerFont(UnicodeCIDFont(KOREAN_FONT))
STYLES = getSampleStyleSheet()
LONG = "Members who return a borrowed instrument after the agreed date pay a charge for each day of the delay. "


@pytest.fixture
def draw(tmp_path):
    """Writes a.pdf, from each page's lines."""

    def write(*pages, font="Helvetica", rotated=False, **options):
        canvas = Canvas(str(tmp_path / "a.pdf"), **options)
        for page in pages:
            canvas.setFont(font, 10)
            if rotated:
                canvas.transform(0, 1, -1, 0, 850, 0)
            for number, line in enumerate(page):
                canvas.drawString(60, 780 - 14 * number, line)
            canvas.showPage()
        canvas.save()

    return write


@pytest.fixture
def typeset(tmp_path):
    return lambda *parts: SimpleDocTemplate(str(tmp_path / "a.pdf")).build(list(parts))


def test_larger_type_is_a_heading_and_wrapped_lines_are_a_paragraph(typeset, read):
    typeset(Paragraph("Loans", STYLES["h1"]), Paragraph("Late returns", STYLES["h2"]), Paragraph(LONG * 3))
    [passage] = read("a.pdf")
    assert (passage["page"], passage["heading"]) == (1, "Loans > Late returns")
    assert passage["text"].split("\n")[2:] == [(LONG * 3).strip()]


def test_a_footnote_mark_does_not_join_the_number_before_it(typeset, lines):
    typeset(Paragraph("The fee rose to 25<super>3</super> last year."))
    assert lines("a.pdf") == ["The fee rose to 25³ last year."]


def test_table_rows_keep_their_headings_across_pages_and_wrapped_cells(typeset, read, lines):
    rows = [["Room", "Use", "Seats"], ["Oak", Paragraph("Talks and evening classes"), "8"], ["Elm", "", "4"]]
    rows += [[f"Hall {n}", "Sport", str(n)] for n in range(60)]
    typeset(Table(rows, colWidths=[90, 90, 60], repeatRows=1), Paragraph(LONG))
    assert lines("a.pdf") == [
        "Room: Oak | Use: Talks and evening classes | Seats: 8",
        "Room: Elm | Seats: 4",
        *(f"Room: Hall {n} | Use: Sport | Seats: {n}" for n in range(60)),
        LONG.strip(),
    ]
    assert read("a.pdf")[-1]["page"] == 2


@pytest.mark.parametrize("rotated", [False, True])
def test_a_line_end_hyphen_stays_only_in_a_compound(draw, lines, rotated):
    first = [
        "The long report on the term was read by the whole com-",
        "mittee, which then agreed on a new and costly long-",
    ]
    draw([*first, "term plan."], rotated=rotated)
    assert lines("a.pdf") == [
        "The long report on the term was read by the whole committee, "
        "which then agreed on a new and costly long-term plan."
    ]


def test_korean_words_broken_across_lines_are_joined(draw, lines):
    text = (
        "회원은 도서관 열람실에서 자료를 빌릴 수 있으며 도서관 열람실에서 빌린 자료를 기한까지 반납하여야 하고 " * 4
        + "끝난다."
    )
    draw([text[at : at + 30].strip() for at in range(0, len(text), 30)], font=KOREAN_FONT)
    assert lines("a.pdf") == [text]


def test_a_running_header_is_kept_once_and_page_numbers_never(draw, lines):
    bodies = ["Pianos are tuned.", "Drums are lent.", "Flutes are sold."]
    draw(*(["Club handbook", body, f"- {number} -"] for number, body in enumerate(bodies, 1)))
    assert lines("a.pdf") == ["Club handbook", *bodies]


def test_a_sentence_that_continues_on_the_next_page_stays_whole_on_the_page_where_it_began(draw, read):
    draw(["Members who return an instrument late must pay a charge of"], ["two dollars a day. Cash is not taken."])
    assert [(passage["page"], passage["text"][-22:]) for passage in read("a.pdf")] == [
        (1, " of two dollars a day."),
        (2, "Cash is not taken."),
    ]


def test_a_password_is_named(draw, read):
    draw(["Secret."], encrypt="password")
    with pytest.raises(DocumentError, match="encrypted"):
        read("a.pdf")
