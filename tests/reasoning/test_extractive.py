import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.language import language_of
from hansang.reasoning.documents.extractive import ExtractiveReasoner
from hansang.reasoning.documents.extractive.kinds import wrong_kind
from hansang.reasoning.documents.protocol import Inquiry
from hansang.reasoning.history import Exchange
from hansang.search.catalog import open_collection
from hansang.search.results import Hit
from tests.support.graphs import DOCUMENT_GRAPHS, Thread


def reasoner(question, history=()):
    return ExtractiveReasoner(Inquiry(question, language_of(question), history, open_collection("sample")))


async def last_answer(*questions, graph="router_rag"):
    thread = Thread(graph)
    return [await thread.say(question) for question in questions][-1]


async def written(question, text, source="notes.txt"):
    passage = {"source": source, "page": None, "heading": "", "language": language_of(text), "text": text}
    return await reasoner(question).write(question, [Hit(**passage, id="1", score=0.6, keyword=0.6, dense=0.6)])


@pytest.mark.parametrize(
    "message",
    [
        "Hello there!",
        "ok cool, bye",
        "Thanks, you're lovely",
        "What can you do?",
        "ㅋㅋ 알겠어",
        "넌 누구야?",
        "친절하시네요",
        "👍",
    ],
)
async def test_small_talk_needs_no_search(message):
    assert await reasoner(message).route() is None


@pytest.mark.parametrize(
    "message",
    [
        "Hi! When does the lounge open?",
        "hello, cancellation fee",
        "lounge",
        "kubernetes",
        "안녕하세요 연차 며칠이에요",
        "감사 보고서",
    ],
)
async def test_a_question_is_searched_even_after_a_greeting_or_with_no_question_word(message):
    assert await reasoner(message).route() == message


async def test_asked_what_it_can_do_it_names_the_documents():
    assert "airline-refund-policy.md" in (await reasoner("What can you do?").small_talk()).text


@pytest.mark.parametrize(
    ("questions", "fact"),
    [
        (["Where is the Maru Lounge?", "thanks", "When does it close?"], "11 at night"),
        (["연차는 며칠이에요?", "그거 다음 해로 넘길 수 있어요?"], "5일"),
        (["유럽 출장 숙박비 한도는 얼마예요?", "그럼 아시아는?"], "180,000"),
    ],
)
async def test_a_follow_up_keeps_its_subject(questions, fact):
    assert fact in (await last_answer(*questions))["text"]


@pytest.mark.parametrize(
    "question",
    [
        "How are refunds paid?",
        "That's a joke. How do I file a complaint?",
        "Is it possible to bring a dog?",
        "급여일은?",
    ],
)
async def test_a_new_subject_takes_nothing_from_the_last(question):
    history = [Exchange("Where is the Maru Lounge?", "Upstairs.", {})]
    assert await reasoner(question, history).route() == question


async def test_what_about_asks_the_last_question_of_another_name():
    history = [Exchange("What is the fee for a Saver fare?", "150,000 won.", {})]
    assert await reasoner("What about Flex?", history).route() == "What is the fee for a Flex fare?"


@pytest.mark.parametrize("graph", DOCUMENT_GRAPHS)
async def test_a_fact_in_the_other_language_is_quoted_and_framed_in_the_question_s(graph):
    answer = await last_answer("How many days of annual leave do employees get?", graph=graph)
    assert "17일" in answer["text"]
    assert answer["text"].split("\n")[0].isascii()


@pytest.mark.parametrize("graph", DOCUMENT_GRAPHS)
async def test_a_rewrite_cannot_make_an_unrelated_passage_an_answer(graph):
    assert (await last_answer("What is the boiling point of liquid nitrogen?", graph=graph))["status"] == "not_found"


async def test_each_rewrite_is_a_new_query_in_the_documents_words():
    tried = ["월급은 언제 나와요?"]
    hits = open_collection("sample").search(tried[0])
    for _ in range(2):
        tried.append(await reasoner(tried[0]).rewrite(tried, hits))
    assert "급여" in tried[1]
    assert len(set(tried) - {None}) == 3


async def test_a_rewrite_brings_in_the_other_language_only_if_it_can_translate_most_of_the_question():
    async def rewrite(question):
        return await reasoner(question).rewrite([question], open_collection("sample").search(question))

    assert "급여" in await rewrite("What is my salary?")
    assert (await rewrite("What salary does the Zurich violin orchestra pay?")).isascii()


async def test_grading_drops_the_passages_that_hold_no_likely_sentence():
    question = "How many shower rooms does the lounge have?"
    hits = open_collection("sample").search(question)
    kept = await reasoner(question).relevant(question, hits)
    assert "six shower rooms" in kept[0]["text"]
    assert len(kept) < len(hits)


async def test_a_passage_that_lacks_a_word_of_the_question_is_only_called_the_closest():
    text = "The lounge has six shower rooms."
    assert not (await written("How many shower rooms does the lounge have?", text)).closest
    middling = await written("How many meeting rooms does the lounge have?", text)
    assert middling.closest
    assert "closest passage" in middling.text


async def test_only_the_row_that_was_asked_about_is_quoted():
    [citation] = (await last_answer("유럽 출장의 숙박비 한도"))["citations"]
    assert "270,000" in citation["quote"]


async def test_in_a_list_of_questions_the_answer_is_quoted_and_not_the_question():
    reply = await written("Can I bring a bicycle?", "Can I bring a bicycle?\nOnly a folding one.\nIs there wifi?\nYes.")
    assert [citation["quote"] for citation in reply.citations] == ["Only a folding one."]


async def test_a_sentence_that_leans_on_the_one_before_comes_with_it():
    reply = await written("What closes on Mondays?", "The museum is by the river. It closes on Mondays. Tea is served.")
    assert [citation["quote"] for citation in reply.citations] == [
        "The museum is by the river.",
        "It closes on Mondays.",
    ]


async def test_a_name_is_recognised_in_the_other_script():
    reply = await written(
        "마젤란은 언제 설립됐어?", "Orion은 1998년에 설립되었습니다.\nMagellan은 2004년에 설립되었습니다."
    )
    assert not reply.closest
    assert "2004" in reply.text


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("How many seats in 2020?", "It had five seats.", "Seats were added in 2020."),
        ("영상은 몇 초까지 돼요?", "최대 16초입니다.", "4가지 기능이 있습니다."),
        ("수당은 얼마예요?", "하루 3만 원이다.", "제5조에 따른다. <개정 2020. 1. 1.>"),
        ("When does it open?", "It opens on Monday.", "It opens to members."),
    ],
)
def test_a_sentence_with_the_kind_of_answer_asked_for_is_preferred(question, right, wrong):
    assert wrong_kind(question, right) == 0 < wrong_kind(question, wrong)


@settings(max_examples=20)
@given(st.integers(0, 70), st.integers(0, 70), st.integers(1, 200))
def test_a_reply_is_short_and_its_quotes_are_verbatim(before, after, name_length):
    text = (
        f"Now {'and so ' * before}the lounge has six shower rooms{' and so' * after}. The lounge has two shower rooms."
    )
    reply = asyncio.run(written("How many shower rooms does the lounge have?", text, "n" * name_length))
    assert len(reply.text) <= 600
    assert "shower rooms" in reply.text
    assert all(citation["quote"] in text and citation["quote"] in reply.text for citation in reply.citations)
