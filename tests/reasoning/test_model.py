"""The chat model on both of OpenAI's APIs, and every way that it fails."""

import time
import traceback

import pytest
from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from hansang.errors import ModelError
from hansang.reasoning.model import ChatModel
from tests.support.graphs import Thread
from tests.support.openai_double import Failure, Reply, call

PROMPT = [HumanMessage("Is water wet?")]
KEY = "sk-test-0123456789"


class Verdict(BaseModel):
    yes: bool


@pytest.fixture(params=["chat completions", "responses"])
def api(request, model, monkeypatch):
    monkeypatch.setenv("HANSANG_MODEL_RETRIES", "0")
    if request.param == "responses":
        # With no base URL we speak to OpenAI itself. This variable, which only langchain-openai reads, diverts that.
        monkeypatch.delenv("OPENAI_BASE_URL")
        monkeypatch.setenv("OPENAI_API_BASE", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}-{model.server_port}")
    return model


async def test_a_request_has_an_output_cap_and_no_temperature_and_is_not_stored(api):
    api.will({"yes": True})

    assert await ChatModel().decide(Verdict, PROMPT) == Verdict(yes=True)

    [request] = api.requests
    assert "temperature" not in request
    if "input" in request:
        assert (request["max_output_tokens"], request["store"], request["reasoning"]["effort"]) == (2000, False, "none")
    else:
        assert (request["max_completion_tokens"], request["reasoning_effort"]) == (2000, "none")


async def test_another_model_is_not_sent_a_reasoning_effort_that_it_may_reject(api):
    api.will("Yes.")

    await ChatModel("llama3.2").draft(PROMPT)

    assert not {"reasoning", "reasoning_effort"} & set(api.requests[0])


async def test_a_streamed_tool_loop_works_and_ends_in_plain_text(api):
    api.will(call("search_english_docs", query="miles expire"), call("search_korean_docs", query="마일"))
    api.will("Seven years [1].")
    thread = Thread("react_agent")

    events = await thread.stream("그거 언제 사라져요?")

    final = (await thread.messages())[-1]
    assert final.content.startswith("Seven years [1].")
    assert {chunk.id for chunk, _ in events if chunk.type != "tool" and chunk.text} == {final.id}
    assert final.response_metadata["answer"]["usage"]["output_tokens"] > 0


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Failure(401, "invalid_api_key", f"Incorrect API key: {KEY}"), "OPENAI_API_KEY"),
        (Failure(404, "model_not_found"), "no such model"),
        (Failure(429, "insufficient_quota"), "quota"),
        (Failure(429, "rate_limit_exceeded"), "rate limit"),
        (Failure(400, message="context is too long"), "context is too long"),
        (Failure(503), "HTTP 503"),
        (Reply(refusal="I can't help with that."), "refused"),
        (Reply('{"ye', cut_off=True), "cut off"),
        ('{"yes": "perhaps"}', "malformed"),
        ("Certainly!", "malformed"),
    ],
)
async def test_a_failed_decision_names_its_cause_and_holds_no_secret(api, reply, cause):
    api.will(reply)

    with pytest.raises(ModelError, match=cause) as failure:
        await ChatModel().decide(Verdict, PROMPT)

    assert KEY not in "".join(traceback.format_exception(failure.value))


async def test_a_key_that_the_server_echoes_is_masked(model):
    model.will(Failure(400, message=f"bad header: Bearer {KEY}"))

    with pytest.raises(ModelError, match=r"Bearer \*\*\*"):
        await ChatModel().draft(PROMPT)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Seven years [1].", dies_midway=True), "broke off"),
        (Reply("Seven years [1], unless", cut_off=True), "cut off"),
        (Reply(refusal="No."), "refused"),
    ],
)
async def test_an_unfinished_stream_is_an_error_and_the_thread_works_on_the_next_turn(api, reply, cause):
    api.will(reply, "Seven years [1].")
    thread = Thread("react_agent")

    with pytest.raises(ModelError, match=cause):
        await thread.stream("When do miles expire?")

    assert (await thread.say("When do miles expire?"))["status"] == "answered"


async def test_a_slow_model_times_out(api, monkeypatch):
    monkeypatch.setenv("HANSANG_MODEL_TIMEOUT", "0.2")
    api.will(Reply("late", wait=5))

    with pytest.raises(ModelError, match="in time"):
        await ChatModel().draft(PROMPT)


async def test_a_server_that_is_down_is_named(model):
    model.shutdown()
    model.server_close()

    with pytest.raises(ModelError, match="can't be reached"):
        await ChatModel().draft(PROMPT)


async def test_retries_are_bounded_and_wait_as_long_as_the_server_asks(model):
    times = []
    model.respond = lambda _: times.append(time.monotonic()) or Failure(429, headers={"Retry-After": "1"})

    with pytest.raises(ModelError, match="rate limit"):
        await ChatModel().draft(PROMPT)

    assert len(times) == 3
    assert times[1] - times[0] >= 1


async def test_only_our_own_timeout_limits_a_slow_stream(model, monkeypatch):
    monkeypatch.setenv("LANGCHAIN_OPENAI_STREAM_CHUNK_TIMEOUT_S", "0.01")
    model.will(Reply("Miles expire after seven years [1].", wait=0.2))

    assert (await Thread("router_rag").say("When do miles expire?"))["status"] == "answered"
