import textwrap
import unicodedata

import pytest

NOTICE = "주차 안내\n\n방문객 주차는 두 시간까지 무료입니다. 그 뒤에는 십 분마다 요금을 받습니다.\n"
ROWS = ["지역: 국내 | 식비: 35,000", "지역: 유럽 | 식비: 95,000"]


@pytest.mark.parametrize(
    "data",
    [
        NOTICE.encode("utf-8-sig"),
        NOTICE.encode("utf-16"),
        NOTICE.replace("\n", "\r\n").encode("cp949"),
        unicodedata.normalize("NFD", NOTICE).encode(),
        (NOTICE.replace(" ", "\u00a0") + "\0").encode(),
    ],
    ids=["bom", "utf-16", "cp949", "nfd", "pasted"],
)
def test_text_reads_the_same_however_it_was_saved(read, data):
    assert read("a.TXT", data) == read("a.TXT", NOTICE)
    assert read("a.TXT")[0]["heading"] == "주차 안내"


def test_wrapped_lines_are_joined_and_list_items_are_not(lines):
    sentence = "Visitors may park in the yard behind the north building for up to two hours without paying a fee."
    assert lines("a.txt", textwrap.fill(sentence, 60) + "\n- no vans\n- no buses") == [
        sentence,
        "- no vans",
        "- no buses",
    ]


def test_markdown_loses_its_marks_and_keeps_its_structure(read):
    text = "---\nowner: Finance\n---\n# Travel\n\n**Meals**\n\nSee [the *rates*](https://example.com).\n\n"
    passages = read("a.md", text + "| 지역 | 식비 |\n|--|--|\n| 국내 | 35,000 |\n| 유럽 | 95,000 |\n\n```\n# code\n```")
    assert [passage["heading"] for passage in passages] == ["", "Travel > Meals"]
    assert passages[1]["text"].split("\n") == ["Travel", "Meals", "See the rates.", *ROWS, "# code"]


def test_a_web_page_gives_only_what_a_reader_sees(lines):
    page = """<title>Help</title><style>p{}</style><nav>Home</nav><script>track()</script><p hidden>old</p>
    <div>Open <b>dai</b>ly &amp; late<br>Closed in May<!-- note --></div><ul><li>Tea<li>Cake</ul>"""
    assert lines("a.html", page) == ["Help", "Open daily & late", "Closed in May", "Tea", "Cake"]


def test_merged_cells_speak_for_every_row_and_column_that_they_reach(lines):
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
    "text",
    [
        '지역,식비\n국내,"35,000"\n유럽,"95,000"\n',
        "지역;식비\r\n국내;35,000\r\n\r\n;\r\n유럽;95,000",
        "sep=|\n지역|식비\n국내|35,000\n지역|식비\n유럽|95,000",
        "\n\t지역\t식비\n\t국내\t35,000\n\t유럽\t95,000",
    ],
)
def test_csv_rows_keep_their_column_headings_whatever_the_separator(lines, text):
    assert lines("a.csv", text) == ROWS


def test_a_title_above_the_header_is_not_taken_for_it(lines):
    assert lines("a.csv", "출장비 기준;\n\n지역;식비\n국내;35,000\n유럽;95,000") == ["출장비 기준", *ROWS]


def test_a_file_with_no_header_has_no_row_used_as_one(lines):
    assert lines("a.csv", "Tea,3000,hot\nJuice,4000,cold") == ["Tea | 3000 | hot", "Juice | 4000 | cold"]


def test_a_second_table_has_its_own_header(lines):
    text = "Room,Seats\nOak,8\nElm,4\n\nCars\nCar,Doors\nVan,5"
    assert lines("a.csv", text)[1:] == ["Room: Elm | Seats: 4", "Cars", "Car: Van | Doors: 5"]


def test_every_passage_of_a_long_table_has_the_headings(read):
    passages = read("a.csv", "Code,Stock\n" + "".join(f"item-{n},{n}\n" for n in range(300)))
    assert len(passages) > 5
    assert all(passage["text"].startswith("Code: item-") for passage in passages)
