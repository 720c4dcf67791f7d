import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.reasoning.documents.extractive import ExtractiveReasoner
from hansang.reasoning.documents.protocol import Inquiry
from hansang.reasoning.history import Exchange
from hansang.search.catalog import open_collection
from hansang.search.lookup import Search
from hansang.search.results import hit_of
from hansang.text.language import language_of
from tests.support.graphs import DOCUMENT_GRAPHS, Thread


def reasoner(question, history=()):
    return ExtractiveReasoner(Inquiry(question, language_of(question), history, open_collection("sample")))


async def last_answer(*questions, graph="router_rag"):
    thread = Thread(graph)
    return [await thread.say(question) for question in questions][-1]


async def written(question, text, source="notes.txt"):
    passage = {"source": source, "page": None, "heading": "", "language": language_of(text), "text": text}
    return await reasoner(question).write([Search(question)], [hit_of(passage, "1", 0.6) | {"relevance": 5}])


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
        "Wow, that costs a lot",
        "지금 뭐 해요?",
    ],
)
async def test_small_talk_needs_no_search(message):
    assert await reasoner(message).route() == []


@pytest.mark.parametrize(
    "message",
    [
        "Hi! When does the lounge open?",
        "hello, cancellation fee",
        "lounge",
        "kubernetes",
        "안녕하세요 연차 며칠이에요",
        "감사 보고서 제출 기한",
    ],
)
async def test_a_question_is_searched_even_after_a_greeting_or_with_no_question_word(message):
    assert await reasoner(message).route()


async def test_asked_what_it_can_do_it_names_the_documents():
    assert "Nuri Air refund policy" in (await reasoner("What can you do?").small_talk()).text


@pytest.mark.parametrize(
    ("questions", "fact"),
    [
        (["Where is the Maru Lounge?", "thanks", "When does it close?"], "11 at night"),
        (["연차는 며칠이에요?", "그거 다음 해로 넘길 수 있어요?"], "5일"),
        (["유럽 출장 숙박비 한도는 얼마예요?", "그럼 아시아는?"], "180,000"),
    ],
)
async def test_a_follow_up_keeps_its_subject(questions, fact):
    answer = await last_answer(*questions)
    assert fact in answer["citations"][0]["quote"] and answer["closest"]


@pytest.mark.parametrize(
    "question",
    [
        "How are refunds paid?",
        "That's a joke. How do I file a complaint?",
        "Is it possible to bring a dog?",
    ],
)
async def test_a_new_subject_takes_nothing_from_the_last(question):
    history = [Exchange("Where is the Maru Lounge?", "Upstairs.", {})]
    [search] = await reasoner(question, history).route()
    assert search.earlier is None


async def test_what_about_asks_the_last_question_of_another_name():
    history = [Exchange("What is the fee for a Saver fare?", "150,000 won.", {})]
    [search] = await reasoner("What about Flex?", history).route()
    assert search.earlier.query == "What is the fee for a Flex fare?"


@pytest.mark.parametrize("graph", DOCUMENT_GRAPHS)
async def test_a_fact_in_the_other_language_is_quoted_and_framed_in_the_question_s(graph):
    answer = await last_answer("How many days of annual leave do employees get?", graph=graph)
    assert "17일" in answer["text"]
    assert answer["text"].split("\n")[0].isascii()


@pytest.mark.parametrize("graph", DOCUMENT_GRAPHS)
async def test_a_rewrite_cannot_make_an_unrelated_passage_an_answer(graph):
    assert (await last_answer("What is the boiling point of liquid nitrogen?", graph=graph))["status"] == "not_found"


async def test_a_rewrite_spells_names_as_the_documents_do_and_is_tried_once():
    tried, hits = [Search("펠리컨 본사는?")], [{"text": "Pelican is a shipping line."}]
    tried.append(await reasoner("").rewrite(tried, hits))
    assert tried[1].query == "Pelican 본사는?"
    assert await reasoner("").rewrite(tried, hits) is None


async def test_a_new_subject_that_is_worded_like_a_follow_up_still_finds_its_own_passage():
    assert "21일" in (await last_answer("Where is the Maru Lounge?", "급여일은?"))["text"]


async def test_a_far_off_question_after_another_gets_no_passage():
    assert (await last_answer("When do miles expire?", "How do I boil an egg?"))["status"] == "not_found"


@pytest.mark.parametrize("greeting", ["Hello", "안녕하세요"])
async def test_the_welcomes_example_questions_are_answered(greeting):
    examples = [line[2:] for line in (await last_answer(greeting))["text"].splitlines() if line.startswith("- ")]
    assert len(examples) == 3
    for example in examples:
        [citation] = (await last_answer(example))["citations"]
        assert citation["heading"].rpartition(" > ")[2] in example


@pytest.mark.parametrize("message", ["어떤 자료들을 갖고 계세요?", "list everything you can read"])
async def test_asked_for_its_documents_it_lists_them_all(message):
    assert (await last_answer(message))["text"].count("\n- ") == 6


@pytest.mark.parametrize("message", ["airline-refund-policy.md에서 수수료는?", "airline-refund-policy: fees?"])
async def test_a_named_file_limits_the_search(message):
    assert (await last_answer(message))["citations"][0]["source"] == "airline-refund-policy.md"


async def test_a_summary_is_not_pretended_and_names_the_sections():
    answer = await last_answer("Where is the Maru Lounge?", "summarize that document")
    assert answer["closest"] and "can't write a summary" in answer["text"]
    assert answer["citations"][0]["source"] == "lounge-guide.md"


async def test_the_rule_is_marked_and_not_the_exception_after_it():
    reply = await written(
        "병가는 며칠인가요?", "직원은 한 해에 30일의 병가를 쓸 수 있다. 이 경우 병가는 연속하여 5일 이상이어야 한다."
    )
    assert "**직원은 한 해에 30일의" in reply.text


async def test_a_documents_own_footnote_mark_is_no_citation():
    reply = await written("When was the hall built?", "The hall was built in 1921 [2].")
    assert "(2)" in reply.text and "[2]" in reply.citations[0]["quote"]


async def test_a_list_that_is_too_long_to_show_keeps_its_lead_in():
    items = [f"- Item {name} of the long and rather tedious packing list" for name in "ABCDEFGHIJKLMNOP"]
    reply = await written("Can I bring a snorkel?", "\n".join(["Never bring the following:", *items, "- A snorkel"]))
    assert "Never bring the following:\n… " in reply.text and "**- A snorkel**" in reply.text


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


async def test_a_name_is_recognised_in_the_other_script():
    reply = await written(
        "마젤란은 언제 설립됐어?", "Orion은 1998년에 설립되었습니다.\nMagellan은 2004년에 설립되었습니다."
    )
    assert "2004" in reply.citations[0]["quote"]


@settings(max_examples=20)
@given(st.integers(0, 70), st.integers(0, 70), st.integers(1, 200))
def test_a_reply_is_short_and_its_quotes_are_verbatim(before, after, name_length):
    text = (
        f"Now {'and so ' * before}the lounge has six shower rooms{' and so' * after}. The lounge has two shower rooms."
    )
    reply = asyncio.run(written("How many shower rooms does the lounge have?", text, "n" * name_length))
    assert len(reply.text) <= 900
    assert "shower rooms" in reply.text
    assert reply.citations[0]["quote"] in reply.citations[0]["passage"] == text


async def test_a_follow_up_stays_in_the_named_file_and_an_address_stays_whole():
    history = [Exchange("What is the fee in lounge-guide.md?", "42.", {"query": "What is the fee in ?"})]
    [follow_up] = await reasoner("And when is it open?", history).route()
    [named] = await reasoner("Who is help@nuri.example in lounge-guide.md?").route()
    assert follow_up.files == named.files == ("lounge-guide.md",)
    assert "help@nuri.example" in named.query


async def test_a_sum_is_worked_out_and_not_called_sure():
    answer = await last_answer("출장 숙박비 합계가 얼마예요?")
    assert answer["closest"] and answer["citations"][0]["computed"]


async def test_a_row_in_the_other_language_is_marked_by_what_its_first_cell_means():
    rows = [f"Region: {name} | Hotel: {cap}" for name, cap in (("Europe", 240), ("Asia", 150), ("Oceania", 210))]
    assert (await written("아시아는요?", "\n".join(rows))).citations[0]["quote"] == rows[1]
