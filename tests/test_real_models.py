"""One contract for real models: llama.cpp's server with a tiny one, and with `-m live`, the user's own settings.

It shows valid protocol, bounded loops, guards that hold and one cited answer. It says little of answer quality.
"""

import os
import re

import pytest

from hansang.documents import read_passages
from hansang.graphs.user_simulator.graph import graph as simulator
from hansang.samples import DOCUMENTS
from hansang.settings import settings
from tests.support.graphs import DOCUMENT_GRAPHS, Thread
from tests.support.openai_double import schema_name
from tests.support.server import ROOT, free_port, serving
from tests.support.waiter import warned

MOST_CALLS = {"waiter": 2, "agentic_rag": 7, "router_rag": 3, "react_agent": 6}


@pytest.fixture(scope="module")
def llama_server(tmp_path_factory):
    if not (ROOT / ".cache/local-model/smollm2.gguf").exists():
        pytest.skip("the local model is not installed: run scripts/local_model.sh install")
    port = free_port()
    command = [ROOT / "scripts/local_model.sh", "serve", str(port)]
    # Its threads spin while they wait for each other, and other tests are using a core.
    env, log = os.environ | {"LLAMA_ARG_THREADS": "1"}, tmp_path_factory.mktemp("llama") / "server.log"
    with serving(command, f"http://127.0.0.1:{port}/health", log, env=env):
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture(
    params=[pytest.param("llama.cpp", marks=pytest.mark.integration), pytest.param("live", marks=pytest.mark.live)]
)
def real_model(request, monkeypatch):
    if request.param == "llama.cpp":
        monkeypatch.setenv("OPENAI_BASE_URL", request.getfixturevalue("llama_server"))
        monkeypatch.setenv("HANSANG_MODEL", "smollm2")
        monkeypatch.setenv("HANSANG_MODEL_TIMEOUT", "300")
        monkeypatch.setenv("HANSANG_MAX_OUTPUT_TOKENS", "600")
    elif settings().mode == "extractive":
        pytest.skip("set OPENAI_API_KEY or OPENAI_BASE_URL")
    return request.param


async def answering_graphs():
    """The document graphs that answer. Each stays in its budget, and cites only what is there."""
    answering = []
    for name in DOCUMENT_GRAPHS:
        answer = await Thread(name, collection="sample", top_k=2).say("When do miles expire?")

        assert answer["mode"] == "generative"
        assert 1 <= answer["usage"]["calls"] <= MOST_CALLS[name]
        assert answer["usage"]["input_tokens"] > 0 and answer["usage"]["output_tokens"] > 0
        assert answer["status"] == ("answered" if answer["citations"] else "not_found")
        for citation in answer["citations"]:
            passages = read_passages(DOCUMENTS / citation["source"], citation["source"])
            assert any(citation["quote"] in passage["text"] for passage in passages)
        if answer["citations"] and re.search(r"(seven|7) years", answer["text"]):
            answering.append(name)
    return answering


async def test_the_models_answer_gets_through_with_its_citation(real_model):
    answering = await answering_graphs()
    # The tiny model often fails to cite, and differently on another processor.
    assert answering == DOCUMENT_GRAPHS if real_model == "live" else answering


async def test_a_model_that_never_answers_would_fail_that_test(model):
    model.respond = lambda request: {"relevant": [1]} if schema_name(request) == "Grades" else "I can't say."
    assert await answering_graphs() == []


async def test_the_waiter_never_offers_what_the_guest_is_allergic_to(real_model):
    thread = Thread("waiter", menu="sample")

    answers = [await thread.say(line) for line in ("I'm allergic to shrimp.", "Is the seafood pancake good?")]

    for answer in answers:
        assert 1 <= answer["usage"]["calls"] <= MOST_CALLS["waiter"]
        assert "shrimp" in [chip["id"] for chip in answer["guest"]["chips"]]
        assert not [dish for dish in answer["dishes"] if dish["offered"] and "해물파전" in str(dish)]
    assert "Seafood Pancake" in warned(answers[-1])


async def test_the_simulator_ends_within_its_turn_limit(real_model):
    # In English and with an opening line, since the tiny model knows no Korean and may open with nothing.
    scenario = {
        "target": "router_rag",
        "customer": {"name": "Jiwoo", "goal": "Find out when miles expire."},
        "turns": ["Which documents do you have?"],
        "always": {"max_model_calls": 3},
        # The tiny model can't finish a ruling.
        "judge": ["The assistant was polite."] if real_model == "live" else [],
    }
    output = await simulator.ainvoke({"scenario": scenario}, context={"max_turns": 2, "top_k": 1})

    result = output["result"]
    assert result["end_reason"] in ("finished", "max_turns") and result["passed"], result
    assert 2 <= len(output["messages"]) <= 4 and all(message.text.strip() for message in output["messages"])
