import pytest

from hansang.errors import DocumentError

ROWS = ["지역: 국내 | 식비: 35,000", "지역: 유럽 | 식비: 95,000"]


def test_markdown_loses_its_marks_and_keeps_its_structure(read):
    text = "---\nowner: Finance\n---\n# Travel\n\n**Meals**\n\nSee [the *rates*](https://example.com).\n\n"
    passages = read("a.md", text + "| 지역 | 식비 |\n|--|--|\n| 국내 | 35,000 |\n| 유럽 | 95,000 |\n\n```\n# code\n```")
    assert [passage["heading"] for passage in passages] == ["", "Travel > Meals"]
    assert passages[1]["text"].split("\n") == ["Travel", "Meals", "See the rates.", *ROWS, "# code"]


def test_a_web_page_gives_only_what_a_visitor_sees(lines):
    page = """<title>Help</title><style>p{}</style><nav>Home</nav><script>track()</script><p hidden>old</p>
    <div>Open <b>dai</b>ly &amp; late<br>Closed in May<!-- note --></div><ul><li>Tea<li>Cake</ul>"""
    assert lines("a.html", page) == ["Help", "Open daily & late", "Closed in May", "Tea", "Cake"]


def test_merged_cells_apply_to_every_row_and_column_that_they_reach(lines):
    page = """<table><tr><th rowspan=2>Zone<th colspan=2>Fare<tr><th>Adult<th>Child
    <tr><td rowspan=2>North<td>10<td>5<tr><td>12<td>6</table>"""
    assert lines("a.html", page) == [
        "Zone: North | Fare Adult: 10 | Fare Child: 5",
        "Zone: North | Fare Adult: 12 | Fare Child: 6",
    ]


def test_a_list_of_names_and_values_is_not_given_a_header(lines):
    assert lines("a.html", "<table><tr><td>City<td>Busan<tr><td>Owner<td>The guild</table>") == [
        "City | Busan",
        "Owner | The guild",
    ]


@pytest.mark.parametrize(
    ("sheet", "old"),
    [
        ("", "<s>12</s><del>13</del><strike><b>14</b></strike>"),
        ("", '<span style="color: red; DISPLAY : None !important">12</span>'),
        ("", '<span style="visibility:hidden"><i>12</i></span>'),
        ("/* .x {} */ h1, .was { text-decoration: red line-through }", '<span class="a was">12</span>'),
        ("p #old { display: none } .x { display: inline }", '<span id="old" class="x">12</span>'),
        ("@media screen { .was { text-decoration-line: line-through } }", '<span class="was">12</span>'),
        (
            ".was { display: none !important } a:unknown { display: none }",
            '<span class="was" style="display:inline">12</span>',
        ),
    ],
)
def test_struck_and_hidden_parts_of_a_page_are_left_out(lines, sheet, old):
    assert lines("a.html", f"<style>{sheet}</style><p>Corkage is {old}<ins>18</ins>") == ["Corkage is 18"]


@pytest.mark.parametrize(
    "sheet",
    [
        "<style>@media print { .x { display: none } }</style>",
        "<style media=print>.x { display: none }</style>",
        "<style>@media (max-width: 600px) { .x { display: none } }</style>",
        "<style>.x { display: none } @media (min-width: 600px) { .x { display: block } }</style>",
        "<style>.x { display: none } p.x { display: block } .other .x, .x::after { display: none }</style>",
        "<style>body { visibility: hidden } .x { visibility: visible }</style>",
        "<style>body { display: none }</style>",
        "<style>.x { display: none } .x { @media (width >= 40rem) { display: block } }</style>",
        "<style>.x{display:none} @media (min-width:700px) and (max-width:1900px) { .x { display: block } }</style>",
        "<style>@media (min-width: 3000px) { .x { display: none } }</style>",
        "<style>@supports not (display: flex) { .x { display: none } }</style>",
        "<style>div :is(b:not(.y), p, i) { display: none }</style>",
        "<style>.x { visibility: hidden; animation: appear 1s forwards }</style>",
        "<script src=a.js></script><style>[v-cloak] { display: none }</style><div v-cloak>",
        "<script src=a.js></script><div class='wow bounce' style='visibility: hidden'>",
        "<script>document.getElementById('all').hidden = false</script><div id=all hidden>",
    ],
)
def test_rules_that_do_not_hide_text_on_a_screen_leave_it_in(lines, sheet):
    assert lines("a.html", f"{sheet}<p class=x>Open daily") == ["Open daily"]


@pytest.mark.parametrize(
    "page",
    [
        "<details><summary>Dogs</summary>Welcome</details>",
        "<button aria-controls=a>Dogs</button><div id=a hidden>Welcome</div>",
        "<h3><button aria-expanded=false>Dogs</button></h3> <div hidden>Welcome</div>",
        "<p>Dogs<div role=tabpanel style='display:none'>Welcome</div>",
        "<style>p{display:none} label:hover + p{display:block}</style><label>Dogs</label><p>Welcome",
        "<script src=a.js></script><style>.faq-body{display:none}</style><p>Dogs<p class=faq-body>Welcome",
        "<script src=a.js></script><button class=accordion>Dogs</button><p hidden>Welcome",
    ],
)
def test_what_a_click_opens_is_read(lines, page):
    assert lines("a.html", page) == ["Dogs", "Welcome"]


def test_hidden_text_that_a_script_might_show_is_named(read):
    warnings = []
    page = f"<script src=a.js></script><p>Open daily<div hidden>{'Closed for repairs. ' * 5}</div>"
    assert read("a.html", page, warn=warnings.append)[0]["text"] == "Open daily"
    assert ["hidden text" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    "raised",
    ["<sup>2</sup>", '<span style="vertical-align:super">2</span>', '<i style="position:relative;top:-.5em">2</i>'],
)
def test_a_raised_digit_on_a_page_is_not_fused_to_a_number(lines, raised):
    assert lines("a.html", f"40{raised} on the 1<sup>st</sup>, H<sub>2</sub>O") == ["40² on the 1st, H2O"]


def test_ordered_lists_have_the_numbers_that_a_browser_shows(lines):
    page = """<ol start=3><li><p>A<ol type=i><li>B<li value=9>C</ol><li hidden>x<li><s>y</s><li>D
    <ul type=SQUARE><li>E</ul></ol>
    <ol reversed><li>F<li>G</ol><ol style="list-style:none"><li>H</ol><ol style="list-style-type:hangul"><li>I</ol>"""
    assert lines("a.html", page) == ["3. A", "i. B", "ix. C", "5. D", "E", "2. F", "1. G", "H", "가. I"]


def test_a_form_on_a_page_gives_what_is_filled_in(lines):
    page = """<input type=checkbox checked>Wine<input type=radio>Beer<input value=six placeholder=Guests>
    <input type=hidden value=x><select><option>Lunch<option selected>Dinner</select><font face=Symbol>m</font>g"""
    assert lines("a.html", page) == ["☑ Wine ☐ Beer six Dinner µg"]


def test_mathml_keeps_its_fraction_and_power_apart(lines):
    page = "<math><semantics><mrow><mn>1</mn><mfrac><mn>1</mn><msup><mn>2</mn><mn>3</mn></msup></mfrac></mrow>"
    assert lines("a.html", page + "<annotation>tex</annotation></semantics></math>") == ["1 1/(2³)"]


def test_a_linked_note_follows_its_paragraph_and_the_footer_is_not_under_the_last_heading(read):
    page = """<h1>Inn</h1><h2>Fees</h2><p>It is $15<sup><a id=r href=#n>[1]</a></sup><h2>Hours</h2><p>All day.
    <ol><li id=n>A head. <a href=#r>up</a></ol><footer>Since 1990</footer>"""
    assert [(passage["heading"], passage["text"]) for passage in read("a.html", page)] == [
        ("Inn > Fees", "Inn\nFees\nIt is $15¹\n¹ A head."),
        ("Inn > Hours", "Hours\nAll day."),
        ("Inn", "Inn\nSince 1990"),
    ]


def test_a_page_of_pictures_and_frames_says_so(read):
    with pytest.raises(DocumentError, match=r"embedded object.*only pictures"):
        read("a.html", "<title>Menu</title><img src=a.png><iframe src=a.pdf></iframe>")


def test_markdown_is_read_as_it_renders(lines):
    text = "# Fees\n\n~~12~~18[^a] or 10<sup>3</sup><!-- 99 -->\n\n4. Pay\n4. Go\n\n- [x] Wine\n\n"
    text += "# Bar\n\n9[^a]\n\n[^a]: A head."
    expected = ["Fees", "18¹ or 10³", "¹ A head.", "4. Pay", "5. Go", "☑ Wine", "Bar", "9¹", "¹ A head."]
    assert lines("a.md", text) == expected


@pytest.mark.parametrize(
    "page",
    [
        "<p style='display:flex'><b>Table 4</b><b>800</b>",
        "<p><span style='display:inline-block'>Table 4</span>800",
        "<p>Table 4<b style='float:right'>800</b>",
        "<p>Table 4<b style='position:relative;top:-5px'>800</b>",
    ],
)
def test_numbers_that_stand_apart_on_a_page_do_not_run_together(lines, page):
    assert lines("a.html", page) == ["Table 4 800"]


@pytest.mark.parametrize("line", ["Fill in the <title> first.", "2026. 5. 1. 개정", "낮 11~~2시, 저녁 5~~9시"])
def test_markdown_that_only_looks_like_markup_is_text(lines, line):
    assert lines("a.md", f"{line}\n\n1. Save") == [line.replace("~~", "~"), "1. Save"]
