import json
import unicodedata

import pytest
from typer.testing import CliRunner

from hansang.cli.main import app
from hansang.errors import HansangError, ScenarioError
from hansang.simulation.evaluation.graph_scores import GraphScore, recommended
from hansang.simulation.evaluation.questions import LabelledQuestion, questions_in
from hansang.simulation.evaluation.search_scores import ndcg
from tests.support.openai_double import Failure

HELD = ["규정/환불.md", "a.pdf"]
CORPUS = {
    "1": "The bakery opens at six in the morning.",
    "2": "도서관은 월요일마다 쉽니다.",
    "3": "Penguins cannot fly.",
}
QUERIES = {"a": "When does the bakery open?", "b": "도서관은 언제 쉬나요?", "c": "Nobody judged this one."}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(app, ["eval", *args], catch_exceptions=False).stdout


@pytest.fixture
def beir(tmp_path):
    (tmp_path / "set/qrels").mkdir(parents=True)
    for name, texts in {"corpus": CORPUS, "queries": QUERIES}.items():
        lines = [json.dumps({"_id": id_, "text": text}) for id_, text in texts.items()]
        (tmp_path / f"set/{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "set/qrels/test.tsv").write_text(
        "query-id\tcorpus-id\tscore\na\t1\t1\nb\t2\t2\nb\t3\t0\n", encoding="utf-8"
    )
    return tmp_path / "set"


def score(graph, right, calls, total=100):
    marks = ["right"] * right + ["wrong"] * (total - right)
    return GraphScore(graph, right / total, 1 - right / total, 0, 0, calls, 0, 1, marks)


def test_a_beir_folder_is_scored_without_touching_the_users_collections(run, beir, empty_home, monkeypatch):
    monkeypatch.setattr("hansang.search.catalog._pinecone_client", lambda: pytest.fail("Pinecone was asked for."))
    figures = json.loads(run("set", "--json"))

    assert figures["questions"] == 2
    assert {row["method"]: row["ndcg_10"] for row in figures["search"]} == {"hybrid": 1, "keyword": 1, "dense": 1}
    assert [row["right"] for row in figures["graphs"]] == [1, 1, 1]
    assert not empty_home.exists()


def test_own_questions_are_marked_by_source_page_and_answer(run, tmp_path):
    rows = [
        "question,source,page,answer",
        "When do miles expire?,mileage-programme.pdf,2.0,seven years",
        "When do miles expire?,lounge-guide.md,,",
        "When do miles expire?,mileage-programme.pdf,1,",
        "When do miles expire?,mileage-programme.pdf,,ten years",
        "When do miles expire?,,,",
        "세종대왕은 몇 년에 태어났나요?,,,",
    ]
    (tmp_path / "q.csv").write_text("\n".join(rows), encoding="utf-8")

    marks = [row["router_rag"] for row in json.loads(run("q.csv", "-c", "sample", "--json"))["marks"]]

    assert marks == ["right", "wrong", "wrong", "wrong", "wrong", "right"]
    assert run("q.csv", "-c", "sample", "--limit", "3").splitlines()[-1].startswith("Use ")


def test_a_model_that_is_down_is_an_error_and_no_graph_is_recommended(run, beir, model):
    model.respond = lambda request: Failure(401, "invalid_api_key")

    with pytest.raises(HansangError, match="could not be run"):
        run("set")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("q.csv", 'question,source\n"환불 되나요, 안 되나요?",환불.md | a.pdf\n'.encode()),
        (
            "q.csv",
            "질문 목록\r\n\r\n질문;출처;메모\r\n환불 되나요, 안 되나요?;환불.md|a.pdf;\r\n;;\r\n".encode("cp949"),
        ),
        (
            "q.tsv",
            unicodedata.normalize("NFD", "Sources\tQUESTION \n환불.md|a.pdf\t환불 되나요, 안 되나요?").encode("utf-16"),
        ),
        ("q.jsonl", '\n{"question": "환불 되나요, 안 되나요?", "sources": ["환불.md", "a.pdf"]}\n'.encode()),
    ],
)
def test_questions_read_the_same_however_they_were_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)

    assert questions_in(tmp_path / name, HELD) == [
        LabelledQuestion("환불 되나요, 안 되나요?", {"환불.md": 1, "a.pdf": 1})
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.csv", "question,source\nWhy?,b.pdf", "line 2: the collection has no file 'b.pdf'"),
        ("q.csv", "question,source\nWhy, though?,a.pdf", "line 2: it has more cells than headings"),
        ("q.csv", "question,source,page\nWhy?,a.pdf,two", "line 2: `page` must be a number"),
        ("q.csv", "question,source\n,a.pdf", "line 2: `question` must hold"),
        ("q.csv", "question,source\nWhy?,", "no question with a source"),
        ("q.csv", "Why?,a.pdf", "the headings `question` and `source`"),
        ("q.jsonl", '{"question": "Why?", "sorce": "a.pdf"}', "line 1: `source` is missing"),
        ("q.jsonl", "[1]", "line 1: expected a JSON object"),
    ],
)
def test_a_mistake_in_the_questions_names_its_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")

    with pytest.raises(ScenarioError, match=message):
        questions_in(tmp_path / name, HELD)


def test_a_broken_beir_folder_is_refused_before_it_is_indexed(run, beir):
    (beir / "qrels/test.tsv").write_text("a\t1\t1\nb 2\n", encoding="utf-8")
    with pytest.raises(ScenarioError, match=r"test.tsv, line 2"):
        run("set")

    (beir / "queries.jsonl").unlink()
    with pytest.raises(ScenarioError, match="a BEIR folder holds"):
        run("set")


def test_ndcg_is_graded_and_counts_a_file_once():
    hits = [{"source": source, "page": None} for source in ("x", "x", "b", "b", "a")]

    assert ndcg(LabelledQuestion("?", {"a": 2, "b": 1}), hits) == pytest.approx(
        (1 / 1.58496 + 2 / 2) / (2 + 1 / 1.58496)
    )


@pytest.mark.parametrize(
    ("scores", "choice", "reason"),
    [
        ([score("router_rag", 70, 3), score("react_agent", 90, 4)], "react_agent", "a question, against 3.0."),
        ([score("router_rag", 90, 3), score("react_agent", 88, 2)], "react_agent", "a question, against 3.0."),
        ([score("router_rag", 90, 0), score("react_agent", 91, 0)], "react_agent", "could be chance."),
        ([score("router_rag", 90, 0), score("react_agent", 90, 0)], "router_rag", "the simpler."),
        ([score("router_rag", 30, 0), score("react_agent", 9, 0)], "router_rag", "and the search figures."),
    ],
)
def test_the_most_accurate_graph_is_recommended_unless_a_cheaper_one_is_as_good(scores, choice, reason):
    graph, why = recommended(scores)

    assert graph == choice and why.endswith(reason)
