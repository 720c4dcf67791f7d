"""The three document graphs through the real ChatOpenAI, with the model's replies scripted."""

import asyncio
import re

import pytest
from langchain_core.messages import AIMessage

from tests.support.graphs import DOCUMENT_GRAPHS, Thread
from tests.support.openai_double import Reply, call, prompt_text, schema_name

VAGUE = "Tell me something I might want to know"
CLEAR = "When do miles expire?"
every_graph = pytest.mark.parametrize("name", DOCUMENT_GRAPHS)


def number_of(words, request):
    passages = re.findall(r'<passage number="(\d+)"(.*?)</passage>', prompt_text(request), re.DOTALL)
    return next((int(number) for number, text in passages if words in text), None)


def careful_model(request):
    """Finds and cites the rule on expiry, whichever graph asks."""
    number = number_of("seven years", request)
    match schema_name(request):
        case "Route":
            return {"query": CLEAR}
        case "Grades":
            return {"relevant": [number]}
    if number:
        return f"Miles expire after seven years [{number}]."
    return call(request["tools"][-1]["function"]["name"], query=CLEAR)


@every_graph
async def test_only_the_reply_streams_and_the_final_message_keeps_its_id(name, model):
    model.respond = careful_model
    thread = Thread(name)

    chunks = [chunk for chunk, _ in await thread.stream(VAGUE) if chunk.type != "tool" and chunk.text]

    final = (await thread.messages())[-1]
    assert len(chunks) > 3
    assert re.fullmatch(r"Miles expire after seven years \[\d\]\.", "".join(chunk.text for chunk in chunks))
    assert {chunk.id for chunk in chunks} == {final.id}
    assert final.text == "Miles expire after seven years [1].\n\nSources:\n[1] mileage-programme.pdf, p. 2"


@every_graph
async def test_the_answer_reports_checked_citations_calls_and_tokens(name, model):
    model.respond = careful_model

    answer = await Thread(name).say(VAGUE)

    quote = "Miles expire seven years after the flight that earned them."
    assert answer["citations"] == [{"source": "mileage-programme.pdf", "page": 2, "quote": quote}]
    assert answer["mode"] == "generative"
    assert answer["usage"]["calls"] == len(model.requests) == (2 if name == "react_agent" else 3)
    assert answer["usage"]["input_tokens"] > answer["usage"]["output_tokens"] > 0


@every_graph
async def test_only_a_first_question_that_matches_skips_the_routing_call(name, model):
    model.respond = careful_model
    thread = Thread(name)

    first, second = [(await thread.say(CLEAR))["usage"]["calls"] for _ in range(2)]

    assert (first, second) == ((1, 2) if name == "react_agent" else (2, 3))


@pytest.mark.parametrize("name", ["agentic_rag", "router_rag"])
async def test_only_passages_graded_relevant_reach_the_writer(name, model):
    model.respond = careful_model

    await Thread(name).say(CLEAR)

    assert [prompt_text(request).count("<passage ") for request in model.requests] == [5, 1]


@every_graph
async def test_small_talk_is_answered_with_no_search_and_no_markers(name, model):
    model.respond = lambda request: {"query": None} if schema_name(request) else "Hello there [3]!"

    answer = await Thread(name).say("hello")

    assert (answer["status"], answer["text"], answer["citations"]) == ("chat", "Hello there!", [])
    assert not any("<passage" in prompt_text(request) for request in model.requests)


@every_graph
async def test_an_answer_with_no_valid_citation_is_not_passed_off_as_grounded(name, model):
    def inventing(request):
        reply = careful_model(request)
        return "Miles never expire [97]." if isinstance(reply, str) else reply

    model.respond = inventing

    answer = await Thread(name).say(CLEAR)

    assert (answer["status"], answer["citations"]) == ("not_found", [])
    assert "never expire" not in answer["text"]


@pytest.mark.parametrize("rewrites", [0, 2])
async def test_the_rewrite_loop_ends_at_its_limit(model, rewrites):
    model.will(call("search_documents", query="first"), {"relevant": []})
    model.will(*[reply for n in range(9) for reply in ({"query": f"again {n}"}, {"relevant": []})])

    answer = await Thread("agentic_rag", max_rewrites=rewrites).say(VAGUE)

    assert (answer["status"], answer["usage"]["calls"]) == ("not_found", 2 + 2 * rewrites)


async def test_a_rewritten_query_is_searched_but_graded_against_the_question(model):
    model.will(call("search_documents", query="first"), {"relevant": []}, {"query": "lounge shower rooms"})
    model.will({"relevant": [1]}, "There are six [1].")

    answer = await Thread("agentic_rag").say(VAGUE)

    assert answer["citations"][0]["source"] == "lounge-guide.md"
    assert prompt_text(model.requests[3]).endswith("Question: first")


@pytest.mark.parametrize("repeats", [True, False])
async def test_a_model_that_always_calls_a_tool_is_stopped(model, repeats):
    model.respond = lambda _: call("search_english_docs", query="x" if repeats else f"x{len(model.requests)}")

    answer = await Thread("react_agent").say(VAGUE)

    assert answer["status"] == "not_found"
    assert len(model.requests) == (3 if repeats else 5)


async def test_the_react_agent_is_sent_to_the_other_language_before_it_may_give_up(model):
    def lazy(request):
        if len(model.requests) == 1:
            return call("search_korean_docs", query="마일 유효기간")
        number = number_of("seven years", request)
        return f"7년입니다 [{number}]." if number else "찾지 못했어요."

    model.respond = lazy

    answer = await Thread("react_agent").say("그거 언제 사라져요?")

    assert (answer["status"], answer["language"]) == ("answered", "ko")
    assert answer["text"].endswith("출처:\n[1] mileage-programme.pdf 2쪽")


async def test_tools_say_what_the_collection_holds(model):
    model.will("Hello!")

    await Thread("react_agent").say("hello")

    korean, english = (tool["function"]["description"].lower() for tool in model.requests[0]["tools"])
    assert "안내서" in korean
    assert "lounge" in english


async def test_a_thread_works_after_a_cancel_in_the_middle_of_a_tool_call(model):
    model.respond = careful_model
    thread = Thread("react_agent")
    await thread.graph.ainvoke({"messages": [("user", CLEAR)]}, thread.config, interrupt_before=["tools"])
    assert (await thread.messages())[-1].tool_calls

    assert (await thread.say(CLEAR))["status"] == "answered"
    messages = await thread.messages()
    called = [call["id"] for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
    assert called == [m.tool_call_id for m in messages if m.type == "tool"]


@every_graph
async def test_a_thread_works_after_a_cancel_during_a_model_call(name, model):
    model.respond = lambda _: Reply("late", wait=30)
    thread = Thread(name)
    run = asyncio.create_task(thread.say(VAGUE))
    while not model.requests:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    run.cancel()
    await asyncio.gather(run, return_exceptions=True)
    model.respond = careful_model

    assert (await thread.say(CLEAR))["status"] == "answered"


async def test_the_persona_and_the_model_come_from_the_context_after_the_fixed_instructions(model):
    model.will("Hello!", "Hello!")

    await Thread("react_agent").say("hello")
    await Thread("react_agent", persona="a support agent {x}", model="other").say("안녕")

    plain, dressed = (request["messages"][0]["content"] for request in model.requests)
    assert dressed.startswith(plain.rpartition("\n\n")[0])
    assert "a support agent {x}" in dressed
    assert model.requests[1]["model"] == "other"


async def test_history_sent_to_the_model_stays_within_its_budget(model, monkeypatch):
    monkeypatch.setenv("HANSANG_HISTORY_TOKENS", "100")
    model.respond = lambda _: "Hello! " * 10
    thread = Thread("agentic_rag")
    for _ in range(12):
        await thread.say("hello")

    history = model.requests[-1]["messages"][1:-1]
    assert 0 < sum(len(message["content"]) for message in history) <= 300


@every_graph
@pytest.mark.parametrize("message", ["hello", "Who painted the Sistine Chapel?"])
async def test_a_figure_from_the_models_memory_is_not_sent_as_small_talk(name, model, message):
    decisions = {"Route": {"query": None}, "Grades": {"relevant": []}, "Rewrite": {"query": "again"}}
    model.respond = lambda request: decisions.get(schema_name(request), "That was in 1508.")

    assert "1508" not in (await Thread(name).say(message))["text"]


@every_graph
async def test_a_later_question_that_the_documents_cover_is_searched_though_the_model_calls_it_small_talk(name, model):
    model.respond = careful_model
    thread = Thread(name)
    await thread.say(CLEAR)
    so_far = len(model.requests)
    dismissal = {"query": None} if name == "router_rag" else "They never expire."
    model.respond = lambda request: careful_model(request) if len(model.requests) > so_far + 1 else dismissal

    assert (await thread.say(CLEAR))["status"] == "answered"
