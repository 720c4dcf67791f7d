"""The five graphs on the samples, through the real `langgraph dev` and the SDK."""

import pytest
from langgraph_sdk import get_sync_client

from tests.support.graphs import CHAT_GRAPHS, DOCUMENT_GRAPHS, said
from tests.support.openai_double import OpenAIDouble
from tests.support.server import dev_server

QUESTION = "When do miles expire?"


@pytest.fixture(scope="module")
def client(open_server):
    return open_server.sdk(None)


def new_thread(client):
    return client.threads.create()["thread_id"]


def test_five_graphs_are_served_and_studio_gets_their_forms(client):
    assistants = {assistant["graph_id"]: assistant["assistant_id"] for assistant in client.assistants.search()}

    assert set(assistants) == {*CHAT_GRAPHS, "user_simulator"}
    for name in CHAT_GRAPHS:
        schemas = client.assistants.get_schemas(assistants[name])
        assert "collection" in schemas["context_schema"]["properties"]
        assert schemas["state_schema"]["properties"]["messages"]["items"]


@pytest.mark.parametrize("name", DOCUMENT_GRAPHS)
def test_a_document_graph_streams_its_steps_and_one_reply_with_a_page(client, name):
    modes = ["messages-tuple", "custom", "values"]
    events = list(client.runs.stream(new_thread(client), name, input=said(QUESTION), stream_mode=modes))

    output = [event.data for event in events if event.event == "values"][-1]
    streamed = [event.data[0] for event in events if event.event == "messages" and event.data[0]["type"] != "tool"]
    assert [message["content"] for message in streamed if message["content"]] == [output["messages"][-1]["content"]]
    assert {"step": "searching"} in [event.data for event in events]
    assert output["answer"]["citations"][0]["page"] == 2


def test_the_waiter_remembers_an_allergy_from_one_run_to_the_next(client):
    thread = new_thread(client)
    client.runs.wait(thread, "waiter", input=said("새우 알레르기가 있어요"))

    dishes = client.runs.wait(thread, "waiter", input=said("해물파전 주세요"))["answer"]["dishes"]

    [pancake] = [dish for dish in dishes if dish["name"] == "해물파전"]
    assert (pancake["offered"], pancake["warnings"][0]["allergen"]) == (False, "shrimp")


def test_the_simulator_plays_the_airline_refund_by_default(client):
    output = client.runs.wait(new_thread(client), "user_simulator", input={})

    assert "파리" in " ".join(message["content"] for message in output["messages"])
    assert (output["result"]["end_reason"], output["result"]["passed"]) == ("finished", True)


def test_an_error_reaches_the_client_with_its_cause_and_the_thread_goes_on(client):
    thread = new_thread(client)
    with pytest.raises(Exception, match="nope"):
        client.runs.wait(thread, "router_rag", input=said(QUESTION), context={"collection": "nope"})

    output = client.runs.wait(thread, "router_rag", input=said([{"type": "text", "text": QUESTION}]))

    assert output["answer"]["status"] == "answered"


@pytest.mark.integration
def test_with_a_model_the_reply_streams_a_checked_sentence_at_a_time():
    with OpenAIDouble() as model, dev_server(OPENAI_BASE_URL=model.url) as url:
        model.will("They last seven years [1]. They last 70 years [1]. Expired miles cannot be restored [1].")
        client = get_sync_client(url=url, api_key=None)
        run = client.runs.stream(new_thread(client), "react_agent", input=said(QUESTION), stream_mode="messages-tuple")
        chunks = [event.data[0] for event in run if event.event == "messages"]

    words = [chunk["content"] for chunk in chunks if chunk["type"] != "tool" and chunk["content"]]
    assert words[0] == "They last seven years [1]." and words[1].startswith(" Expired miles cannot be restored")
    assert "70" not in "".join(words)
