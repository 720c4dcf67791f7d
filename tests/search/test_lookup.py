"""Searches that need more than the best matches: one file, an article, a title page, a whole table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.search.lookup import Search, look_up
from hansang.search.results import Earlier


def totals_of(shelf, table, query="total price"):
    shelf.sync({"stock.csv": table})
    best = look_up(shelf.open(), Search(query, want="totals"), 2)[0]
    return best["text"] if best.get("computed") else None


def test_a_search_can_be_limited_to_files_and_folders(any_shelf):
    any_shelf.sync({"a/one.txt": "Apples.", "a/two.txt": "Apples too.", "b/one.txt": "More apples."})

    def sources(*names):
        return sorted(hit["source"] for hit in any_shelf.open().only(names).search("apples"))

    assert sources("b/one.txt") == ["b/one.txt"]
    assert sources("a") == ["a/one.txt", "a/two.txt"]
    assert sources("ONE.txt") == ["a/one.txt", "b/one.txt"]


def test_a_file_is_read_by_place_after_it_was_replaced(any_shelf):
    any_shelf.sync({"a.md": "# Old\n\nText.", "b.md": "# B\n\nOther."})
    any_shelf.sync({"a.md": "".join(f"# Part {n}\n\nText.\n\n" for n in range(12))})

    assert [hit["heading"] for hit in any_shelf.open().read("a.md", [11, -1, 2, 12])] == ["Part 2", "Part 11"]


def test_totals_come_from_every_row_of_a_table_that_spans_many_passages(any_shelf):
    rows = "".join(f'Item {n},{"North" if n % 3 else "South"},"${n * 10:,}"\n' for n in range(1, 301))

    south, whole = totals_of(any_shelf, f'name,region,price\n{rows}Total,,"$451,500"', "price in the south").split("\n")

    assert "300 rows: largest $3,000 (Item 300, South); smallest $10 (Item 1, North); sum $451,500;" in whole
    assert "100 rows where region is South" in south and "sum $151,500" in south


@pytest.mark.parametrize("odd", ["ask us", "5-10", "7 kg", "$7"])
def test_a_column_with_a_cell_of_another_kind_is_not_added_up(shelf, odd):
    assert totals_of(shelf, f"name,colour,price\nA,red,1\nB,red,2\nC,blue,{odd}") is None


@settings(max_examples=15)
@given(st.lists(st.integers(-9999, 9999), min_size=2, max_size=120))
def test_the_sum_is_that_of_the_cells(shelf, prices):
    table = "name,colour,price\n" + "".join(f'Item {n},red,"{price:,}"\n' for n, price in enumerate(prices))
    assert f"sum {sum(prices):,};" in totals_of(shelf, table)


def test_an_opening_has_the_title_author_and_date_that_a_search_would_miss(shelf):
    body = "The survey found that tides matter. " * 20
    shelf.sync({"tides.md": f"# Tide survey\n\nHarbour Office\n\n## 2 May 2021\n\n{body}"})

    top = look_up(shelf.open(), Search("who did the survey of tides", want="opening"), 1)[0]

    assert top["text"] == "Tide survey\nHarbour Office\n2 May 2021"


@pytest.mark.parametrize("query", ["규정 제12조 내용", "12조는?", "show me Article 12"])
def test_an_article_comes_before_those_that_refer_to_it(shelf, query):
    others = "".join(f"제{n}조(준용) 제12조에 따른 휴식은 이 경우에도 준다.\n\n" for n in range(13, 20))
    shelf.sync({"rules.txt": f"제12조(휴식) 한 시간을 쉰다.\n\n제12조의2(간식) 빵을 준다.\n\n{others}"})

    assert shelf.open().search(query)[0]["heading"] == "제12조(휴식)"


def test_a_bibliography_and_a_bare_title_rank_below_the_text_unless_asked_for(shelf):
    text = "# Tides\n\nThe moon pulls the sea, and so we have tides.\n\n# References\n\nTides. Tides and tides."
    shelf.sync({"a.md": text, "b.md": "# Tides"})

    assert "moon" in shelf.open().search("tides")[0]["text"]
    assert shelf.open().search("references on tides")[0]["heading"] == "References"


def test_a_follow_up_is_searched_with_the_question_before(shelf):
    shelf.sync({"gym.txt": "The gym closes at noon on Sundays.", "pool.txt": "The pool closes at six on Sundays."})

    for place in ("gym", "pool"):
        best = shelf.open().search("and on Sundays?", earlier=Earlier(f"When does the {place} open?"))[0]
        assert best["source"] == f"{place}.txt"


def test_the_reranker_puts_the_answer_before_a_passage_that_only_shares_its_words(any_shelf, monkeypatch):
    echo, answer = "Many people ask how many people live in Oslo.", "Oslo has a population of about 700,000."
    any_shelf.sync({"echo.txt": f"{echo} " + "Ask a guide. " * 5, "answer.txt": answer, "cats.txt": "Cats sleep."})
    question = "How many people live in Oslo?"
    assert any_shelf.open().search(question)[0]["source"] == "echo.txt"

    monkeypatch.setenv("HANSANG_RERANK", "true")
    hits = {hit["source"]: hit for hit in any_shelf.open().search(question)}

    assert hits["answer.txt"]["relevance"] > hits["echo.txt"]["relevance"] > hits["cats.txt"]["relevance"]


@pytest.mark.parametrize(
    ("row", "total"),
    [
        ("Odd,packed as follows:,1", "sum 61;"),
        ("Odd,Average,1", "sum 61;"),
        ("합 계,,60", "sum 60;"),
        ("Total:,,60", "sum 60;"),
        ("[합계],,60", "sum 60;"),
        ("Total¹,,60", "sum 60;"),
        ("Dim-sum,fine,1", "sum 61;"),
        ("합계(원),,60", None),
        ("Total revenue,,60", None),
        ("Odd,fine,▲1", None),
        pytest.param(f"Odd,{'A long remark. ' * 130},1", None, id="a row cut in pieces"),
    ],
)
def test_an_odd_row_gives_the_right_sum_or_none(shelf, row, total):
    rows = [f"Item {n},fine,1" for n in range(60)]
    found = totals_of(shelf, "\n".join(["name,note,price", *rows[:20], row, *rows[20:]]))
    assert total in found if total else found is None


def test_a_last_row_with_no_name_is_not_added_to_the_rows_that_it_may_sum_up(shelf):
    assert totals_of(shelf, "name,weight,price\nA,1,10\nB,2,20\n,3,30") is None


def test_two_tables_under_one_heading_are_not_added_together(shelf):
    table = "| name | note | price |\n|-|-|-|\n| A | x | 1 |\n| B | y | 2 |\n"
    shelf.sync({"a.md": f"# Sales\n\nIn spring:\n\n{table}\nIn autumn:\n\n{table}"})
    assert not look_up(shelf.open(), Search("total price in autumn", want="totals"), 2)[0].get("computed")


def test_years_group_rows_and_are_not_added_up(shelf):
    lines = totals_of(shelf, "name,year,price\nA,2023,1\nB,2023,2\nC,2024,30", "total price in 2023")
    assert "where year is 2023: largest 2 (B); smallest 1 (A); sum 3;" in lines and "6,070" not in lines


def test_an_overview_reads_each_file_that_is_named(shelf):
    shelf.sync({"a.txt": "Apples.", "b.txt": "Beans."})
    hits = look_up(shelf.open(), Search("summary", files=("a.txt", "b.txt"), want="overview"), 1)
    assert [(hit["source"], hit["text"]) for hit in hits] == [("a.txt", "Apples."), ("b.txt", "Beans.")]


def test_totals_name_their_column_even_if_its_name_has_a_comma(shelf):
    shelf.sync({"stock.csv": 'name,"price, with tax",weight\nA,1,5\nB,2,6'})

    assert look_up(shelf.open(), Search("total price", want="totals"), 2)[0]["column"] == "price, with tax"
