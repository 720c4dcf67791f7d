"""The three document graphs through the real ChatOpenAI, with the model's replies scripted."""

import asyncio
import re

import pytest
from langchain_core.messages import AIMessage

from hansang.documents import read_passages
from hansang.samples import DOCUMENTS
from hansang.search.catalog import open_collection
from tests.support.graphs import DOCUMENT_GRAPHS, Thread
from tests.support.openai_double import Reply, call, prompt_text, schema_name

VAGUE = "Tell me something I might want to know"
COMPARE = "Compare the lounge fee and the pet fee"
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
            return {"searches": [{"query": CLEAR}]}
        case "Grades":
            return {"relevant": [number]}
    if number:
        return f"Miles expire after seven years [{number}]."
    return call(request["tools"][-1]["function"]["name"], query=CLEAR)


def streamed(events):
    return [chunk for chunk, _ in events if chunk.type != "tool" and chunk.text]


@every_graph
async def test_only_checked_sentences_stream_and_they_add_up_to_the_final_message(name, model):
    model.will("Miles expire after seven years [1]. You get a $500 voucher for miles [1]. Every ticket is free.")
    thread = Thread(name)

    chunks = streamed(await thread.stream(CLEAR))

    final = (await thread.messages())[-1]
    assert chunks[0].text == "Miles expire after seven years [1]."
    assert {chunk.id for chunk in chunks} == {final.id}
    assert "".join(chunk.text for chunk in chunks) == final.text
    assert final.text == (
        "Miles expire after seven years [1]. I couldn't confirm the rest from the documents.\n\n"
        "Sources:\n[1] mileage-programme.pdf, p. 2"
    )


@every_graph
async def test_a_faulty_first_sentence_is_sent_back_once_and_never_streamed(name, model):
    model.will("Miles expire after 40 years [1]. Then the miles are gone [1].", "Miles expire after 7 years [1].")

    chunks = streamed(await Thread(name).stream(CLEAR))

    assert "".join(chunk.text for chunk in chunks).startswith("Miles expire after 7 years [1].\n\n")
    assert "that it cites: 40" in model.requests[1]["messages"][-1]["content"]


@every_graph
async def test_the_answer_reports_checked_citations_calls_and_tokens(name, model):
    model.respond = careful_model

    answer = await Thread(name).say(VAGUE)

    [citation] = answer["citations"]
    assert (citation["source"], citation["page"]) == ("mileage-programme.pdf", 2)
    assert citation["quote"] == "Miles expire seven years after the flight that earned them."
    assert citation["quote"] in citation["passage"] and "Nuri Miles" in citation["heading"]
    assert answer["mode"] == "generative"
    assert answer["usage"]["calls"] == len(model.requests) == 2
    assert answer["usage"]["input_tokens"] > answer["usage"]["output_tokens"] > 0


@every_graph
async def test_a_question_that_matches_well_takes_one_call_and_one_query_of_the_store(name, model, monkeypatch):
    model.respond = careful_model
    store, queries = open_collection("sample").store, []
    candidates = store.candidates
    monkeypatch.setattr(store, "candidates", lambda *given: queries.append(given) or candidates(*given))

    answer = await Thread(name).say(f"{CLEAR} ({name})")

    assert (answer["status"], answer["usage"]["calls"], len(queries)) == ("answered", 1, 1)


@pytest.mark.parametrize("name", ["agentic_rag", "router_rag"])
async def test_a_weak_match_is_graded_and_only_what_passes_reaches_the_writer(name, model):
    plan = {"searches": [{"query": VAGUE}]} if name == "router_rag" else call("search_documents", query=VAGUE)
    model.will(plan, {"relevant": [2]}, "NOT_FOUND")

    await Thread(name).say(VAGUE)

    assert [prompt_text(request).count("<passage ") for request in model.requests] == [0, 5, 1]


@every_graph
async def test_the_writer_may_correct_a_search_that_only_code_chose(name, model):
    def respond(request):
        number = number_of("six shower", request) if len(model.requests) > 1 else None
        return f"There are six shower rooms [{number}]." if number else call("search_documents", query="lounge showers")

    model.respond = respond

    answer = await Thread(name).say(CLEAR)

    assert (answer["citations"][0]["source"], answer["usage"]["calls"]) == ("lounge-guide.md", 2)


@every_graph
async def test_a_comparison_searches_for_each_subject_even_with_one_tool(name, model):
    queries = ["How much is a lounge day pass?", "반려동물 운송 요금"]

    def respond(request):
        if schema_name(request):
            return {"searches": [{"query": query} for query in queries]}
        if number := number_of("42 dollars", request):
            return f"A day pass costs 42 dollars [{number}]."
        return Reply(calls=[("search_documents", {"query": query}) for query in queries])

    model.respond = respond

    assert (await Thread(name, top_k=1).say(COMPARE))["status"] == "answered"
    assert re.findall(r'<passage [^>]*file="(.*?)"', prompt_text(model.requests[-1])) == [
        "lounge-guide.md",
        "기내-반려동물-안내.txt",
    ]


@every_graph
async def test_a_summary_reads_the_whole_of_the_named_file(name, model):
    model.will("The lounge has six shower rooms [1][2][3][4].")

    answer = await Thread(name, top_k=1).say("summarize lounge-guide.md")

    read = re.findall(r'<passage [^>]*file="(.*?)"', prompt_text(model.requests[0]))
    assert answer["status"] == "answered"
    assert read == ["lounge-guide.md"] * len(read_passages(DOCUMENTS / "lounge-guide.md", ""))


async def test_the_react_agent_sends_no_query_to_the_tool_of_another_language(model):
    model.respond = lambda request: f"샤워실은 6개예요 [{number_of('six shower', request)}]."
    thread = Thread("react_agent")

    answer = await thread.say("라운지에 샤워실이 몇 개 있나요?")

    assert answer["citations"][0]["quote"].startswith("The lounge has six shower rooms")
    assert [message.name for message in await thread.messages() if message.type == "tool"] == ["search_documents"]


@every_graph
async def test_small_talk_takes_one_call_with_no_search_and_no_markers(name, model):
    model.will("Hello there [3]!")

    answer = await Thread(name).say("hello")

    assert (answer["status"], answer["text"], answer["citations"]) == ("chat", "Hello there!", [])
    assert "<passage" not in prompt_text(model.requests[0])


@every_graph
async def test_the_list_of_documents_needs_no_call(name, model):
    answer = await Thread(name).say("Which documents are there?")

    assert "- lounge-guide.md" in answer["text"] and not model.requests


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
    model.will(call("search_documents", query="first"), {"relevant": []}, {"query": "second"}, {"relevant": []})
    model.will({"query": "lounge shower rooms"}, "There are six [1].")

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


async def test_the_model_sees_every_file_that_it_may_search_and_no_other(model):
    model.will("Hello!", "Hello!")

    await Thread("react_agent").say("hello")
    await Thread("react_agent", files=["lounge-guide.md"]).say("hello")

    names = [path.name for path in DOCUMENTS.iterdir()]
    assert [sum(name in prompt_text(request) for name in names) for request in model.requests] == [len(names), 1]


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
    decisions = {"Route": {"searches": []}, "Grades": {"relevant": []}, "Rewrite": {"query": "again"}}
    model.respond = lambda request: decisions.get(schema_name(request), "That was in 1508.")

    assert "1508" not in (await Thread(name).say(message))["text"]


@every_graph
async def test_a_plain_question_is_searched_though_the_model_would_answer_it_from_memory(name, model):
    decisions = {"Route": {"searches": []}, "Grades": {"relevant": []}, "Rewrite": {"query": None}}
    model.respond = lambda request: decisions.get(schema_name(request), "The capital is Canberra.")

    assert (await Thread(name).say("What is the capital of Australia?"))["status"] == "not_found"


@every_graph
async def test_the_model_does_not_answer_a_remark_with_facts_of_its_own(name, model):
    model.respond = lambda request: {"searches": []} if schema_name(request) else "Passes are free this month."

    assert "free" not in (await Thread(name).say("Wow, that costs a lot"))["text"]


@every_graph
async def test_the_models_searches_stay_in_the_file_that_the_question_names(name, model):
    decisions = {"Route": {"searches": [{"query": CLEAR}]}, "Grades": {"relevant": [1]}}
    model.respond = lambda request: decisions.get(schema_name(request)) or call("search_documents", query=CLEAR)

    await Thread(name).say("In lounge-guide.md, when do miles expire?")

    assert {file for sent in model.requests for file in re.findall('file="(.*?)"', prompt_text(sent))} == {
        "lounge-guide.md"
    }


@every_graph
async def test_a_passage_gives_the_model_its_heading_once_and_all_of_its_body(name, model):
    model.will("The lounge is opposite gate 247 [1].")

    [citation] = (await Thread(name, top_k=1).say("Where is the lounge?"))["citations"]

    prompt = prompt_text(model.requests[0])
    assert prompt.count("Where and when") == 1 and citation["passage"] in prompt
