import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansang.documents.blocks import Block
from hansang.documents.chunking import LONGEST, clean_blocks, split_into_passages
from hansang.documents.sentences import sentences

PIECES = ["가나다", "word", "Word", ". ", "다.", " ", "\n", "? ", "(", ")", " | ", "3", "•", "x" * 400, "긴 문장 " * 60]
prose = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def letters(text):
    return "".join(filter(str.isalnum, text))


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Park joined Acme Inc. in 2004.", "She left the U.S. in May."],
        ["It costs $3.50, e.g. for tea.", "Really?", "Yes!"],
        ["R. J. 김이 세웠습니다.", "본사는 부산입니다."],
        ["2024. 3. 1. 시행한다.", "1. 임금"],
        ["대표(과반수를 말한다. 이하 같다)와 협의한다.", "끝."],
        ["He said “stop.”", "It helped.¹²", "Then it ended."],
        ["Name: Kim | Note: Away. Back soon."],
    ],
)
def test_sentences_end_only_where_a_person_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_korean_sentences_typed_with_no_space_between_are_told_apart():
    assert sentences("문을 엽니다.주차는 무료예요.") == ["문을 엽니다.", "주차는 무료예요."]


@given(prose | st.text())
def test_sentences_are_verbatim_and_lose_nothing(text):
    found = sentences(text)
    assert all(sentence and sentence in text for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())


@given(st.lists(st.builds(Block, prose, st.sampled_from([None, 1, 2]), st.integers(0, 2)), max_size=8))
def test_passages_keep_every_letter_in_order_within_the_length_limit(blocks):
    texts = [passage["text"] for passage in split_into_passages(clean_blocks(blocks), "a.txt")]
    assert letters("".join(texts)) == letters("".join(block.text for block in blocks))
    assert all(0 < len(text) <= LONGEST for text in texts)


def test_a_long_paragraph_is_cut_between_sentences_into_even_parts():
    texts = [
        p["text"]
        for p in split_into_passages([Block(" ".join(f"Rule number {n} applies here." for n in range(56)))], "a")
    ]
    assert all(text.startswith("Rule") and text.endswith("here.") for text in texts)
    assert len(texts) == 3
    assert min(map(len, texts)) > 400


def test_hangul_with_no_spaces_is_still_cut():
    assert max(len(passage["text"]) for passage in split_into_passages([Block("가나다" * 5000)], "a")) <= LONGEST


def test_a_passage_knows_its_headings_page_and_language():
    blocks = [
        Block("Guide", 1, 1),
        Block("Fees", 1, 2),
        Block("Ten won.", 1),
        Block("주차", 2, 2),
        Block("무료입니다.", 2),
    ]
    assert [(p["heading"], p["page"], p["language"], p["text"]) for p in split_into_passages(blocks, "a")] == [
        ("Guide > Fees", 1, "en", "Guide\nFees\nTen won."),
        ("Guide > 주차", 2, "ko", "주차\n무료입니다."),
    ]


def test_articles_of_a_regulation_are_headings_but_references_to_them_are_not():
    blocks = [
        Block("제2장 휴가"),
        Block("제7조(연차) 연차는 15일로 한다."),
        Block("제7조(연차)에 따른 휴가는 유급이다."),
    ]
    assert [passage["heading"] for passage in split_into_passages(blocks, "a")] == ["제2장 휴가 > 제7조(연차)"]


def test_invisible_characters_are_removed():
    assert (
        split_into_passages(clean_blocks([Block("co\u00adop\ufffeer\u200bate \uf0b7now\x01")]), "a")[0]["text"]
        == "cooperate now"
    )


def test_each_question_of_an_faq_heads_its_own_passage():
    lines = ["Do you take cheques?", "No.", "Q. 주차 되나요? A. 네.", "Region: Asia | Open: yes?"]
    passages = split_into_passages(map(Block, lines), "faq.txt")
    assert [(passage["heading"], passage["text"]) for passage in passages] == [
        ("Do you take cheques?", "Do you take cheques?\nNo."),
        ("Q. 주차 되나요?", "Q. 주차 되나요?\nA. 네.\nRegion: Asia | Open: yes?"),
    ]


@given(st.lists(st.integers(3, 40), min_size=5, max_size=30))
def test_a_glossarys_term_stays_with_its_definition(lengths):
    lines = [line for n, length in enumerate(lengths) for line in (f"Term {n}", f"It means {'that ' * length}.")]
    assert all(passage["text"].endswith(".") for passage in split_into_passages(map(Block, lines), "terms.txt"))


def test_a_list_that_runs_over_several_passages_has_its_lead_in_in_each():
    lines = ["These are not allowed on board:", *(f"{n}. A thing that is sharp, heavy or wet" for n in range(1, 60))]
    passages = split_into_passages(map(Block, lines), "rules.txt")
    assert len(passages) > 2 and all(passage["text"].startswith(lines[0]) for passage in passages)
