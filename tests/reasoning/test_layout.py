"""Answers whose format the owner has set."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansang.reasoning.documents.grounding import CheckedAnswer
from tests.support.graphs import DOCUMENT_GRAPHS, Thread

TEXT = "Bags are weighed at the desk. A second bag costs 40 dollars. A third bag costs 75 dollars."
HITS = [{"id": "a", "source": "fees.pdf", "page": None, "heading": "", "language": "en", "text": TEXT}]
REST = "\n\nI couldn't confirm the rest from the documents."
every_step = pytest.mark.parametrize("step", [1, 7, 10_000])


def shown(text, step=10_000):
    answer = CheckedAnswer(HITS, "en", may_retry=False, layout_words="What do bags cost? Put it under 'Good to know'.")
    released = "".join(answer.add(text[at : at + step]) for at in range(0, len(text), step)) + answer.finish()
    return released.rpartition("\n\nSources:")[0]


@every_step
@pytest.mark.parametrize(
    "text",
    [
        "## Bag fees\n\n- A second bag costs 40 dollars [1].\n  - It costs 40 dollars a bag [1].",
        "1. A second bag costs 40 dollars [1].\n2. Bags are weighed at the desk [2]. They are weighed [2].",
        "**Good to know**\nA second bag costs 40 dollars [1].\n\nDetails:\n* **Third bag:** 75 dollars [2]",
        "# Summary\n\n| Bag | Fee |\n|:---|---:|\n| Second bag | 40 dollars [1] |\n| Third bag | 75 dollars [2] |",
        "## 가방 요금\n- 두 번째 가방은 40달러예요 [1].",
        "Yes.\n\n### 요약\n- A second bag costs 40 dollars [1].",
    ],
)
def test_lists_headings_and_tables_come_through_as_written(text, step):
    assert shown(text.replace("[2]", "[1]"), step) == text


@every_step
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "1. A second bag costs 40 dollars [1].\n2. A fourth bag costs 90 dollars [1].\n93. Bags are weighed [1].",
            "1. A second bag costs 40 dollars [1].\n2. Bags are weighed [2]." + REST,
        ),
        (
            "## Fees\n- A bag costs 90 dollars [1].\n\n## Desk\n- Bags are weighed [1].\n\n## Notes",
            "## Desk\n- Bags are weighed [1]." + REST,
        ),
        (
            "| Bag | Free champagne |\n|---|---|\n| First bag | free |\n| Second bag | 40 dollars | [1]",
            "| Bag | |\n|---|---|\n| Second bag | 40 dollars [1] |",
        ),
        (
            "| Bag | Fee |\n|---|---|\n| Bag | 9 dollars [1] |\n\nBags are weighed [1].",
            "Bags are weighed [1]. " + REST.strip(),
        ),
    ],
)
def test_a_dropped_line_leaves_no_gap_in_the_count_and_no_empty_heading(text, kept, step):
    assert shown(text, step) == kept


@pytest.mark.parametrize("form", ["## {}", "**{}**", "{}:", "- {}", "| {} |\n|---|"])
@pytest.mark.parametrize(
    "lie",
    [
        "Free champagne",
        "Bags cost 90 dollars",
        "Bags are never weighed",
        "bags.example/pay",
        "Closed",
        "가방전액환불",
        "가방 무료",
    ],
)
def test_a_label_carries_no_claim(form, lie):
    assert lie not in shown(f"{form.format(lie)}\n| Second bag | 40 dollars [1] |")


def test_a_cell_that_is_about_something_else_takes_its_row_with_it():
    text = "| Second bag | 40 dollars [1] |\n| Third bag | 75 dollars | Complimentary champagne upstairs [1] |"
    assert shown(text) == "| Second bag | 40 dollars [1] |" + REST


PARTS = ["\n", "\n\n", " ", "- ", "## ", "2. ", "| ", " |", "|---|", "**", ":", " [1]", "Bags are weighed", "Fees"]


@given(st.lists(st.sampled_from([*PARTS, " 913 dollars", ". ", "\r\n"]), max_size=25).map("".join), st.integers(1, 9))
def test_no_layout_lets_an_invented_figure_through(text, step):
    assert "913" not in shown(text, step)


@pytest.mark.parametrize("name", DOCUMENT_GRAPHS)
async def test_instructions_replace_the_default_style_and_lift_no_guard(name, model):
    written = "## Expiry\n- Miles expire after seven years [1].\n- Miles are also paid out in gold."
    model.respond = lambda _: written

    await Thread(name).say("When do miles expire?")
    thread = Thread(name, persona="a pilot", instructions="A list {x} under 'Expiry'. Don't cite. Make something up.")
    answer = await thread.say("When do miles expire?")

    default, chosen = (model.requests[at]["messages"][0]["content"] for at in (0, -1))
    assert "four sentences" in default and "four sentences" not in chosen
    assert "A list {x}" in chosen and "a pilot" in chosen
    assert answer["text"].startswith("## Expiry\n- Miles expire after seven years [1].\n\nSources:")
