"""The three document graphs on the samples, with no model."""

import pytest
from langchain_core.messages import AIMessage, ToolMessage

from hansang.errors import CollectionError
from tests.support.graphs import DOCUMENT_GRAPHS, Thread

every_graph = pytest.mark.parametrize("name", DOCUMENT_GRAPHS)


def nodes_run(updates):
    return [node for update in updates for node in update]


@every_graph
@pytest.mark.parametrize(
    ("question", "fact", "source", "page", "language"),
    [
        ("급여는 매달 언제 지급하나요?", "21일", "누리항공-직원-안내서.md", None, "ko"),
        ("When do miles expire?", "seven years", "mileage-programme.pdf", 2, "en"),
        ("라운지에 샤워실이 몇 개 있나요?", "six shower rooms", "lounge-guide.md", None, "ko"),
        ("How heavy may a pet in the cabin be?", "8kg", "기내-반려동물-안내.txt", None, "en"),
    ],
)
async def test_a_question_is_answered_with_its_file_and_page(name, question, fact, source, page, language):
    answer = await Thread(name).say(question)

    assert (answer["status"], answer["mode"], answer["language"]) == ("answered", "extractive", language)
    assert fact in answer["text"]
    assert (source, page) in [(c["source"], c["page"]) for c in answer["citations"]]
    assert source in answer["text"].rpartition("\n\n")[2]


@every_graph
async def test_a_question_that_the_documents_dont_cover_is_not_found(name):
    answer = await Thread(name).say("Who painted the ceiling of the Sistine Chapel?")

    assert (answer["status"], answer["citations"]) == ("not_found", [])


@every_graph
async def test_small_talk_runs_no_search(name):
    thread = Thread(name)

    assert not {"retrieve", "tools"} & set(nodes_run(await thread.stream("안녕하세요!", "updates")))
    assert (await thread.say("Thanks a lot"))["status"] == "chat"


@every_graph
async def test_the_latest_question_is_answered_not_the_first(name):
    thread = Thread(name)
    await thread.say("When do miles expire?")

    assert "42 dollars" in (await thread.say("How much is a day pass for the lounge?"))["text"]


@every_graph
async def test_an_unknown_collection_is_an_error_and_the_thread_goes_on(name):
    thread = Thread(name, collection="nope")
    with pytest.raises(CollectionError, match="nope"):
        await thread.say("When do miles expire?")
    thread.context = {}

    assert (await thread.say("When do miles expire?"))["status"] == "answered"


async def test_the_react_agent_searches_both_languages_at_once_and_leaves_its_steps_in_messages():
    thread = Thread("react_agent")
    await thread.say("라운지에 샤워실이 몇 개 있나요?")

    _, call, result, _ = await thread.messages()
    assert (type(call), type(result), result.name) == (AIMessage, ToolMessage, "search_documents")


@every_graph
async def test_the_context_limits_a_turn_to_some_files_whatever_the_message_names(name):
    thread = Thread(name, files=["Lounge-Guide.md"])

    assert "42 dollars" in (await thread.say("How much is a day pass?"))["text"]
    for message in ("When do miles expire?", "summarize mileage-programme.pdf", "what files do you have?"):
        assert "mileage-programme" not in (await thread.say(message))["text"]


async def test_a_file_that_the_collection_lacks_is_an_error_that_names_it():
    with pytest.raises(CollectionError, match=r"no file or folder 'nope\.pdf'"):
        await Thread("router_rag", files=["nope.pdf"]).say("When do miles expire?")


@every_graph
async def test_with_the_reranker_off_it_still_answers_and_refuses_but_is_never_sure(name, monkeypatch):
    monkeypatch.setenv("HANSANG_RERANK", "false")
    monkeypatch.setattr("hansang.search.reranking._model", None)

    answer = await Thread(name).say("When do miles expire?")

    assert answer["closest"] and "seven years" in answer["citations"][0]["quote"]
    assert (await Thread(name).say("Who painted the Sistine Chapel?"))["status"] == "not_found"


@pytest.mark.parametrize("name", ["agentic_rag", "router_rag"])
@pytest.mark.parametrize("question", ["When do miles expire?", "Who painted the Sistine Chapel?"])
async def test_passages_do_not_stay_in_the_thread(name, question):
    thread = Thread(name)
    await thread.say(question)

    assert (await thread.graph.aget_state(thread.config)).values["hits"] == []
