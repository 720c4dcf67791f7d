import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.text.decoding import decoded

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


@pytest.mark.parametrize(("word", "encoding"), [("인사과", "cp949"), ("crème brûlée", "cp1252"), ("£5", "cp1252")])
def test_one_foreign_word_in_a_long_english_file_is_read_right(lines, word, encoding):
    text = "Hand the signed form in at the front desk before noon.\n" * 200 + f"Ask for {word} there."
    assert lines("a.txt", text.encode(encoding))[-1] == f"Ask for {word} there."


@pytest.mark.parametrize("encoding", ["cp949", "cp1252"])
def test_english_whose_only_other_characters_are_curly_quotes_is_read_right(encoding):
    text = "".join(f"The {room}’s door says “{room} only”.\n" for room in ("gym", "spa", "pool", "bar", "shop", "lab"))
    assert decoded(text.encode(encoding)) == text


def test_a_terminal_s_colour_codes_are_not_text(lines):
    assert lines("a.txt", "The backup \x1b[1;32mpassed\x1b[0m at noon.") == ["The backup passed at noon."]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("땅콩밀잣새우 ab,1", min_size=1, max_size=20), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_text_always_comes_back_as_it_was(text, encoding):
    assert decoded(f"{text}\n".encode(encoding)) == f"{text}\n"


def test_equal_cells_side_by_side_are_all_kept(lines):
    assert lines("a.csv", "Pool,9,open,open,shut\nGym,7,open,shut,shut")[0] == "Pool | 9 | open | open | shut"
