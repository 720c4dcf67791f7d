"""One contract for every provider's real client, against its double, and with `-m live` against your own model."""

import base64
import io
import json
import traceback
from contextlib import ExitStack

import pytest
from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage
from PIL import Image
from pydantic import BaseModel

from hansang.errors import ModelError
from hansang.menu.importing.transcript import Transcript
from hansang.reasoning.documents.generative import Grades, Rewrite, Route
from hansang.reasoning.model import ChatModel
from hansang.reasoning.simulator.customer import CustomerMessage
from hansang.reasoning.simulator.judge import Rulings
from hansang.reasoning.usage import metering, no_usage
from hansang.reasoning.waiter.understanding.with_model import GuestRequest
from hansang.settings import settings
from tests.support.cli import hansang
from tests.support.deployment import KEY as OWNERS_KEY
from tests.support.deployment import deployment
from tests.support.graphs import Thread
from tests.support.openai_double import Failure, OpenAIDouble, Reply, call
from tests.support.providers import HANDLERS, KEY, MODELS, anthropic, gemini, provider_double

PROMPT = [SystemMessage("Answer briefly."), HumanMessage("Is the sea salty?")]
ASK_THE_TOOL = HumanMessage("Use the tool to find the locker code of Mina, and tell me.")
OWNER = {"type": "object", "properties": {"owner": {"type": "string"}}, "required": ["owner"]}
TOOL = {"type": "function", "function": {"name": "locker_code", "description": "A locker's code.", "parameters": OWNER}}
HELLO = {"commands": [{"kind": "chat", "about": "hello"}]}


class Verdict(BaseModel):
    yes: bool


@pytest.fixture(params=HANDLERS)
def provider(request, monkeypatch):
    if request.param == "live":
        if settings().mode == "extractive":
            pytest.skip("set HANSANG_MODEL and its provider's key")
        with OpenAIDouble() as never_called:
            yield never_called
        return
    with provider_double(request.param) as double:
        for name, value in (double.settings | {"HANSANG_MODEL_RETRIES": "0"}).items():
            monkeypatch.setenv(name, value)
        yield double


def only(*names):
    return pytest.mark.parametrize("provider", names, indirect=True)


also_live = only(*HANDLERS, pytest.param("live", marks=pytest.mark.live))


async def ignore(text):
    pass


@pytest.fixture(params=["whole", "streamed"])
def ask(request):
    if request.param == "whole":
        return lambda *asked: ChatModel().say(*asked, streamed=False)
    return lambda *asked: ChatModel().say_to(ignore, *asked)


@also_live
async def test_a_decision_is_typed_and_its_tokens_are_counted(provider):
    provider.will({"yes": True})

    with metering(no_usage()) as usage:
        assert await ChatModel().decide(Verdict, PROMPT) == Verdict(yes=True)

    assert usage["calls"] == 1 and usage["input_tokens"] > 0 and usage["output_tokens"] > 0


@also_live
async def test_every_schema_of_ours_is_accepted(provider):
    decisions = {
        GuestRequest: HELLO,
        Transcript: {"currency": "", "dishes": [], "notes": []},
        Route: {"searches": []},
        Grades: {"relevant": []},
        Rewrite: {"query": None},
        Rulings: {"rulings": []},
        CustomerMessage: {"message": "Hello", "finished": False},
    }
    for schema, decision in decisions.items():
        provider.will(decision)
        prompt = [HumanMessage(f"Reply with exactly this: {json.dumps(decision)}")]

        assert await ChatModel().decide(schema, prompt) == schema.model_validate(decision)


@also_live
async def test_a_decision_can_be_about_a_picture(provider):
    Image.new("RGB", (64, 64), "red").save(picture := io.BytesIO(), "JPEG")
    data = base64.b64encode(picture.getvalue())
    image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{data.decode()}", "detail": "high"}}
    provider.will({"yes": True})

    verdict = await ChatModel().decide(Verdict, [HumanMessage([{"type": "text", "text": "Is it red?"}, image])])

    assert verdict.yes
    spellings = (data.decode(), base64.urlsafe_b64encode(picture.getvalue()).decode())
    assert all(any(spelling in json.dumps(sent) for spelling in spellings) for sent in provider.requests)


@also_live
async def test_a_tool_call_goes_back_to_the_model_with_its_result(provider, ask):
    provider.will(call("locker_code", owner="Mina"), "It is 4821.")

    step = await ask([ASK_THE_TOOL], [TOOL])
    [made] = step.tool_calls
    reply = await ask([ASK_THE_TOOL, step, ToolMessage("4821", tool_call_id=made["id"])], [TOOL])

    assert (made["name"], made["args"]) == ("locker_code", {"owner": "Mina"})
    assert "4821" in reply.text


@also_live
async def test_a_stream_arrives_in_pieces_that_make_up_the_reply(provider):
    provider.will("One two three four five.")
    pieces = []

    async def hear(text):
        pieces.append(text)

    with metering(no_usage()) as usage:
        reply = await ChatModel().say_to(hear, [HumanMessage("Count from one to sixty in words.")])

    assert len(pieces) > 1 and "".join(pieces) == reply.text
    assert usage["output_tokens"] > 0


@also_live
async def test_a_reply_that_reaches_the_output_cap_is_an_error(provider, ask, monkeypatch):
    monkeypatch.setenv("HANSANG_MAX_OUTPUT_TOKENS", "17")
    provider.will(Reply("One two", cut_off=True))

    with pytest.raises(ModelError, match="cut off"):
        await ask([HumanMessage("Count from one to sixty in words.")])

    assert all(": 17" in json.dumps(request) for request in provider.requests)


@also_live
async def test_a_slow_model_times_out(provider, ask, monkeypatch):
    monkeypatch.setenv("HANSANG_MODEL_TIMEOUT", "0.02")
    provider.respond = lambda _: Reply("late", wait=5)

    with pytest.raises(ModelError, match="in time"):
        await ask(PROMPT)


@only("openai", "anthropic", "gemini", "azure", "bedrock")
async def test_a_refusal_is_an_error(provider, ask):
    provider.will(Reply(refusal="No."))

    with pytest.raises(ModelError, match="refused"):
        await ask(PROMPT)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (400, r"HTTP 400\): .*bad header \*\*\*\.$"),
        (401, "rejected the key. Check [A-Z_]+"),
        (404, "no such model"),
        (429, "rate limit"),
        (503, "HTTP 503"),
    ],
)
async def test_a_failure_names_its_cause_and_holds_no_secret(provider, ask, status, cause):
    provider.will(Failure(status, message=f"bad header {KEY}"))

    with pytest.raises(ModelError, match=cause) as failure:
        await ask(PROMPT)

    assert KEY not in "".join(traceback.format_exception(failure.value))
    assert len(provider.requests) == 1


async def test_a_rate_limit_is_retried_as_often_as_set(provider, monkeypatch):
    monkeypatch.setenv("HANSANG_MODEL_RETRIES", "1")
    provider.respond = lambda _: Failure(429)

    with pytest.raises(ModelError, match="rate limit"):
        await ChatModel().draft(PROMPT)

    assert len(provider.requests) == 2


async def test_a_server_that_is_down_is_named(provider, ask):
    provider.shutdown()
    provider.server_close()

    with pytest.raises(ModelError, match="can't be reached"):
        await ask(PROMPT)


async def test_a_body_that_stops_short_is_blamed_on_the_connection(provider, ask, monkeypatch):
    handler = HANDLERS[provider.name]
    start = handler._start
    monkeypatch.setattr(handler, "_start", lambda self, *sent: start(self, *sent[:2], {"Content-Length": "99999"}))
    provider.will(Reply("Yes, it is.", dies_midway=True))

    with pytest.raises(ModelError, match=r"broke off|can't be reached"):
        await ask(PROMPT)


@pytest.mark.parametrize("reply", ["Certainly!", {"yes": "perhaps"}])
async def test_a_decision_of_the_wrong_shape_is_an_error(provider, reply):
    provider.will(reply)

    with pytest.raises(ModelError, match="malformed"):
        await ChatModel().decide(Verdict, PROMPT)


async def test_a_stream_that_dies_is_an_error_and_the_next_turn_streams_a_cited_answer(provider):
    provider.will(Reply("Seven years [1].", dies_midway=True), "Seven years [1].")
    thread = Thread("react_agent")

    with pytest.raises(ModelError, match="broke off"):
        await thread.stream("When do miles expire?")
    events = await thread.stream("When do miles expire?")

    assert "".join(chunk.text for chunk, _ in events if chunk.type != "tool").startswith("Seven years [1].")


async def test_the_waiter_takes_an_order(provider):
    provider.will({"commands": [{"kind": "add", "item": {"dish": "불고기", "quantity": 2}}]})

    answer = await Thread("waiter").say("Two bulgogi, please")

    assert (answer["mode"], answer["usage"]["calls"]) == ("generative", 1)
    assert [line["quantity"] for line in answer["order"]["lines"]] == [2]


def test_doctor_tries_a_decision_and_a_tool_call(provider):
    provider.will(HELLO, call("search_documents", query="opening hours"))

    done = hansang("doctor", "--json")

    assert done.returncode == 0, done.stdout
    assert MODELS[provider.name].partition(":")[2] in json.loads(done.stdout)[0]["detail"]


@only("anthropic", "gemini")
async def test_a_models_signatures_go_back_as_they_came(provider, ask):
    provider.will(call("locker_code", owner="Mina"), "It is 4821.")

    step = await ask([ASK_THE_TOOL], [TOOL])
    await ask([ASK_THE_TOOL, step, ToolMessage("4821", tool_call_id=step.tool_calls[0]["id"])], [TOOL])

    assert {"anthropic": anthropic, "gemini": gemini}[provider.name].SIGNATURE in json.dumps(provider.requests[1])


@only("anthropic")
async def test_claude_gets_its_call_without_its_thinking_once_the_tools_have_changed(provider, ask):
    more = [TOOL, {"type": "function", "function": TOOL["function"] | {"name": "door_code"}}]
    provider.will(call("locker_code", owner="Mina"), call("door_code", owner="Mina"), "It is 4821.")
    prompt = [ASK_THE_TOOL]
    for tools in ([TOOL], more):
        step = await ask(prompt, tools)
        prompt += [step, ToolMessage("4821", tool_call_id=step.tool_calls[0]["id"])]

    await ask(prompt, more)

    steps = provider.requests[-1]["messages"][1::2]
    assert [[block["type"] for block in step["content"]] for step in steps] == [["tool_use"], ["thinking", "tool_use"]]


@only("gemini")
async def test_a_prompt_that_gemini_blocks_is_a_refusal(provider, ask):
    provider.will(Reply(refusal="the prompt"))

    with pytest.raises(ModelError, match="refused"):
        await ask(PROMPT)


@only("azure")
async def test_azure_gets_responses_that_are_not_stored_and_its_filter_is_a_refusal(provider):
    provider.will(Failure(400, "content_filter"))

    with pytest.raises(ModelError, match="refused"):
        await ChatModel().draft(PROMPT)

    [request] = provider.requests
    assert (request["model"], request["store"], request.get("reasoning")) == ("my-deployment", False, None)


@only("anthropic", "bedrock")
async def test_a_decision_split_over_two_calls_is_not_half_taken(provider):
    provider.will(Reply(calls=[("GuestRequest", HELLO), ("GuestRequest", {"commands": [{"kind": "emergency"}]})]))

    with pytest.raises(ModelError, match="malformed"):
        await ChatModel().decide(GuestRequest, PROMPT)


@only("bedrock")
@pytest.mark.parametrize(("name", "is_forced"), [("claude-sonnet-5-5", False), ("claude-sonnet-4-6", True)])
async def test_bedrock_forces_the_call_where_the_model_allows_it(provider, name, is_forced):
    provider.will({"yes": True})

    await ChatModel(f"us.anthropic.{name}").decide(Verdict, PROMPT)

    assert ("toolChoice" in provider.requests[0]["toolConfig"]) == is_forced


@only("bedrock")
async def test_a_bedrock_model_that_cannot_stream_is_received_whole(provider):
    provider.will("Yes, it is.")

    assert (await ChatModel("mistral.mistral-large-2407-v1:0").say_to(ignore, PROMPT, [TOOL])).text == "Yes, it is."


@only("ollama")
async def test_ollama_gets_an_output_cap_room_for_the_prompt_and_the_schema(provider):
    provider.will({"yes": True})

    await ChatModel().decide(Verdict, PROMPT)

    [request] = provider.requests
    assert (request["model"], request["options"]) == ("llama3:8b", {"num_predict": 2000, "num_ctx": 16000})
    assert json.dumps(request["format"]) in request["messages"][0]["content"]


@pytest.mark.integration
def test_the_owner_picks_any_provider_for_a_run_on_the_development_server():
    with ExitStack() as running:
        doubles = [running.enter_context(provider_double(name)) for name in reversed(HANDLERS)]
        chosen = {name: value for double in doubles for name, value in double.settings.items()}
        server = running.enter_context(deployment("dev", **chosen))
        for double in doubles:
            double.will(HELLO, "Hello!")
            thread, context = server.new_thread(OWNERS_KEY), {"model": MODELS[double.name]}
            server.say(OWNERS_KEY, thread, "Hello", context=context)
            double.script[:] = ["Seven years [1]."]
            thread = server.new_thread(OWNERS_KEY)

            values = server.say(OWNERS_KEY, thread, "When do miles expire?", "react_agent", context=context)

            assert values["answer"]["status"] == "answered", double.name
            assert len(double.requests) >= 2


async def test_the_agent_runs_a_tool_and_a_search_and_answers(provider):
    provider.will(call("calculator", expression="48000 / 3"), call("search_english_docs", query="miles expire"))
    provider.will("It is 16000 [1].")

    answer = await Thread("react_agent").say("What is 48000 divided by 3?")

    assert answer["status"] == "answered" and "16000" in answer["text"]
