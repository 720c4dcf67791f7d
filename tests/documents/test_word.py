import docx
import pytest

from hansang.errors import DocumentError
from tests.support.merged_table import ROWS, fill
from tests.support.office_files import CHART, DIAGRAM, graphic, paragraph, run, table, write_docx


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


@pytest.fixture
def shown(tmp_path, lines):
    def read(*body, **parts):
        write_docx(tmp_path / "a.docx", "".join(body), **parts)
        return lines("a.docx")

    return read


def style(name, content, based_on=""):
    return f'<w:style w:styleId="{name}"><w:name w:val="{name}"/><w:basedOn w:val="{based_on}"/>{content}</w:style>'


def level(depth, template, kind="decimal", more=""):
    stated = f'<w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{template}"/>{more}'
    return f'<w:lvl w:ilvl="{depth}">{stated}</w:lvl>'


def lists(*levels):
    """Lists 1 and 2 count together, and list 3 starts again from 7."""
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    uses = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{restart * (n == 3)}</w:num>' for n in (1, 2, 3))
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{"".join(uses)}'


def item(text, depth=0, number=1, more=""):
    return paragraph(text, settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>{more}')


def field(code, result="", data=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    middle = f'<w:r><w:instrText> {code} </w:instrText><w:fldChar w:fldCharType="separate"/></w:r>'
    return f'{begin}{middle}{run(result)}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def heading(text):
    return paragraph(text, settings='<w:outlineLvl w:val="0"/>')


@pytest.mark.parametrize(
    "old",
    [
        run("12", "<w:strike/>"),
        run("12", '<w:dstrike w:val="true"/>'),
        run("12", "<w:vanish/>"),
        run("12", '<w:rStyle w:val="Draft"/>'),
        "<w:del><w:r><w:delText>12</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('12')}</w:moveFrom>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Enter a price')}</w:sdtContent></w:sdt>",
    ],
)
def test_struck_deleted_and_hidden_text_is_left_out_and_insertions_stay(shown, old):
    styles = style("Old", "<w:rPr><w:vanish/></w:rPr>", "Draft") + style("Draft", "", "Old")
    assert shown(paragraph("Corkage is ", old, f"<w:ins>{run('18')}</w:ins>"), styles=styles) == ["Corkage is 18"]


def test_a_run_can_switch_off_what_its_paragraph_style_strikes(shown):
    text = paragraph("Gone", run("Kept", '<w:strike w:val="0"/>'), settings='<w:pStyle w:val="Old"/>')
    assert shown(text, styles=style("Old", "<w:rPr><w:strike/></w:rPr>")) == ["Kept"]


@pytest.mark.parametrize("look", ['<w:vertAlign w:val="superscript"/>', '<w:position w:val="6"/>'])
def test_a_raised_digit_is_not_fused_to_a_number_but_a_whole_raised_line_is_plain(shown, look):
    assert shown(paragraph("40", run("2", look)), paragraph(run("Tax 10%", look))) == ["40²", "Tax 10%"]


def test_symbols_check_boxes_and_filled_fields_are_read(shown):
    choice = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Lunch"/><w:listEntry w:val="Dinner"/></w:ddList>'
    checked = '<checkbox><checked val="1"/></checkbox>'
    box = f"<w:sdt><w:sdtPr>{checked}</w:sdtPr><w:sdtContent>{run('☒')}</w:sdtContent></w:sdt>"
    assert shown(
        paragraph(
            "8 ", run("m", '<w:rFonts w:ascii="Symbol"/>'), "g ", '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'
        ),
        paragraph(
            box, " Wine ", field("FORMCHECKBOX", data='<w:checkBox><w:default w:val="0"/></w:checkBox>'), " Beer"
        ),
        paragraph(field("FORMDROPDOWN", data=choice), " for ", field("FORMTEXT", "six")),
    ) == ["8 µg ✓", "☑ Wine ☐ Beer", "Dinner for six"]


def test_a_field_that_is_never_closed_hides_nothing_after_its_paragraph(shown):
    assert shown(paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>'), paragraph("Open daily")) == ["Open daily"]


def test_lists_count_on_restart_and_skip_deleted_items(shown):
    numbering = lists(level(0, "%1."), level(1, "%1.%2", "ganada"), level(2, "(%3)", "lowerRoman"))
    deleted = item(f"<w:del>{run('x')}</w:del>", more="<w:rPr><w:del/></w:rPr>")
    body = [item("A"), item("B", 1), item("C", 2), item("D", 1), deleted, item("E", 0, 2), item("F", 1)]
    body += [item(run("G", "<w:strike/>")), item("H"), item("I", 0, 3), item("J", 0, 3), item("K", 0, 0)]
    expected = ["1. A", "1.가 B", "(i) C", "1.나 D", "2. E", "2.가 F", "4. H", "7. I", "8. J", "K"]
    assert shown(*body, numbering=numbering) == expected


def test_an_article_numbered_by_its_style_is_a_heading(tmp_path, read):
    styles = style("Rule", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>')
    body = (paragraph(text, settings='<w:pStyle w:val="Rule"/>') for text in ("(목적) 정한다.", "(식대) 준다."))
    write_docx(tmp_path / "a.docx", "".join(body), styles=styles, numbering=lists(level(0, "제%1조")))
    assert [passage["heading"] for passage in read("a.docx")] == ["제1조 (목적)", "제2조 (식대)"]


def test_a_cell_that_shows_only_its_number_keeps_it(shown):
    rows = table(["No", "Dish", "Price"], [item(""), "Soup", "9"])
    assert shown(rows, numbering=lists(level(0, "%1"))) == ["No: 1 | Dish: Soup | Price: 9"]


def test_a_first_row_is_a_header_of_two_columns_of_words_only_if_it_stands_out(shown):
    bold = [paragraph(run(text, "<w:b/>")) for text in ("Room", "View")]
    assert shown(table(bold, ["Oak", "Sea"])) == ["Room: Oak | View: Sea"]
    assert shown(table(["Elm", "Hill"], ["Oak", "Sea"])) == ["Elm | Hill", "Oak | Sea"]


def test_headers_and_footers_that_are_shown_come_first_and_once_without_page_numbers(shown):
    places = [("header", "default", "top"), ("footer", "default", "bottom"), ("header", "first", "unused")]
    section = "".join(f'<w:{tag}Reference w:type="{kind}" r:id="{name}"/>' for tag, kind, name in places)
    numbers = paragraph(
        "Page ", field("PAGE", "1"), " of ", f'<w:fldSimple w:instr="NUMPAGES">{run("4")}</w:fldSimple>'
    )
    parts = {"top": paragraph("Rev. 3"), "bottom": paragraph("Rev. 3") + numbers, "unused": paragraph("Rev. 2")}
    assert shown(heading("Rules"), f"<w:sectPr>{section}</w:sectPr>", **parts) == ["Rev. 3", "Rules"]


def test_a_note_follows_the_paragraph_or_table_that_refers_to_it(shown):
    def mark(kind):
        return f'<w:r><w:{kind}Reference w:id="5"/></w:r>'

    rows = table(["Tea", paragraph("30", mark("endnote"))], ["Pie", "40"])
    notes = {
        f"{kind}s": f'<w:{kind} w:id="5">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", text)}</w:{kind}>'
        for kind, text in [("footnote", "A head."), ("endnote", "A pot.")]
    }
    expected = ["It is $15¹", "¹ A head.", "Tea | 30ⁱ", "Pie | 40", "ⁱ A pot.", "Hours"]
    assert shown(paragraph("It is $15", mark("footnote")), rows, heading("Hours"), **notes) == expected


def test_text_boxes_smartart_and_charts_are_read_once(shown):
    box = f"<w:drawing><w:txbxContent>{paragraph('Call us')}</w:txbxContent></w:drawing>"
    twice = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    hidden = f'<w:drawing><anchor><docPr hidden="1"/>{box}</anchor></w:drawing>'
    drawn = graphic('<relIds r:dm="steps"/>') + graphic('<chart r:id="sales"/>')
    text = paragraph("See ", f"<w:r>{twice}{hidden}<w:drawing>{drawn}</w:drawing></w:r>", "below.")
    assert shown(text, steps=DIAGRAM, sales=CHART) == ["See below.", "Call us", "Cook", "Serve", "Tea | Share: 12.5%"]


def test_an_equation_keeps_its_fraction_and_power_apart(shown):
    def part(tag, text):
        return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"

    fraction = f"<m:f>{part('num', 'a+1')}{part('den', '2')}</m:f>"
    power = f"<m:sSup>{part('e', '10')}{part('sup', '3')}</m:sSup>"
    assert shown(paragraph(f"<m:oMath>{power}{fraction}</m:oMath>")) == ["10³ (a+1)/2"]


def test_an_embedded_object_and_a_document_of_pictures_are_named(tmp_path, read):
    warnings = []
    write_docx(tmp_path / "a.docx", paragraph("Prices", "<w:r><w:object><OLEObject/></w:object></w:r>"))
    read("a.docx", warn=warnings.append)
    assert ["embedded object" in warning for warning in warnings] == [True]
    write_docx(tmp_path / "a.docx", paragraph("<w:r><w:drawing><a:blip/></w:drawing></w:r>"))
    with pytest.raises(DocumentError, match="only pictures"):
        read("a.docx")
