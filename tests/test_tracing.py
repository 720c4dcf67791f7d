"""What reaches LangSmith. The client reads its settings once, so most tests have a process of their own."""

import json
import os
import subprocess
import sys
import time
import uuid
from functools import cache

import pytest
from langgraph_sdk import get_sync_client
from langsmith import Client
from langsmith.utils import get_env_var

from hansang.tracing import feedback, tracing_is_on
from tests.support.cli import hansang_process
from tests.support.deployment import KEY, deployment
from tests.support.graphs import said
from tests.support.openai_double import Failure
from tests.support.server import dev_server
from tests.support.trace_endpoint import TraceEndpoint

SWITCHES = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]
QUESTION = "급여는 매달 언제 지급하나요?"
SCRIPT = f"""
import asyncio
from hansang.graphs.router_rag.graph import graph
from hansang.tracing import configure_tracing

configure_tracing()
output = asyncio.run(graph.ainvoke({said(QUESTION)!a}, {{"configurable": {{"thread_id": "table-7"}}}}))
print(output["answer"]["status"], flush=True)
"""
HOST = """
import importlib, os
import langsmith
from langsmith import run_trees, utils

def seen():
    variables = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    return variables, utils.tracing_is_enabled(), langsmith.get_tracing_context(), run_trees._CLIENT

before = seen()
for name in ("waiter", "agentic_rag", "router_rag", "react_agent", "user_simulator"):
    importlib.import_module(f"hansang.graphs.{name}.graph")
assert seen() == before
"""


@pytest.fixture
def langsmith():
    with TraceEndpoint() as endpoint:
        yield endpoint


def keyed(endpoint):
    return {"LANGSMITH_ENDPOINT": endpoint.url, "LANGSMITH_API_KEY": "lsv2-test", "LANGSMITH_PROJECT": "tables"}


def run_script(**settings):
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | settings, capture_output=True, text=True)
    assert done.stdout == "answered\n", done.stderr


def rate(client, thread, rating):
    reply = client.threads.get_state(thread)["values"]["messages"][-1]["id"]
    client.http.post("/chat/feedback", json={"thread_id": thread, "message_id": reply, "rating": rating})


def check_ratings(client, thread, endpoint):
    """A rating lands on the turn's trace, is replaced and withdrawn there, and never waits for LangSmith."""
    endpoint.answering.clear()
    rate(client, thread, "up")
    assert endpoint.feedback == {}
    endpoint.answering.set()
    assert endpoint.scores_become([1])
    [given] = endpoint.feedback.values()
    assert (given["key"], given["run_id"]) == ("user_score", endpoint.finished_root()["id"])
    assert given["extend_trace_retention"] is False
    for rating, scores in (("down", [0]), ("none", [])):
        rate(client, thread, rating)
        assert endpoint.scores_become(scores)


def labels(run):
    return {key: run["extra"]["metadata"].get(key) for key in ("graph", "mode", "language", "thread_id")}


@pytest.mark.integration
def test_a_script_is_traced_with_named_nodes_documents_and_labels(langsmith):
    run_script(**keyed(langsmith))

    root, runs = langsmith.finished_root(), langsmith.runs.values()
    assert (root["name"], root["session_name"]) == ("router_rag", "tables")
    assert labels(root) == {"graph": "router_rag", "mode": "extractive", "language": "ko", "thread_id": "table-7"}
    assert {"route", "retrieve", "grade", "generate"} <= {run["name"] for run in runs}
    [retrieval] = [run for run in runs if run["run_type"] == "retriever"]
    best = retrieval["outputs"]["documents"][0]
    assert "21일" in best["page_content"]
    assert best["metadata"]["source"] == "누리항공-직원-안내서.md"


@pytest.mark.parametrize(
    "settings",
    [
        {"LANGSMITH_API_KEY": "lsv2-test"},
        {"LANGSMITH_TRACING": "true", "LANGCHAIN_TRACING": "true"},
    ],
)
@pytest.mark.integration
def test_importing_the_graphs_leaves_a_programs_tracing_and_environment_alone(langsmith, settings):
    env = os.environ | settings | {"LANGSMITH_ENDPOINT": langsmith.url}

    done = subprocess.run([sys.executable, "-c", HOST], env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr


@pytest.mark.integration
def test_text_is_hidden_in_a_program_that_sets_up_its_own_tracing(langsmith):
    env = os.environ | keyed(langsmith) | {"LANGSMITH_TRACING": "true", "HANSANG_HIDE_TRACE_TEXT": "true"}
    script = SCRIPT.replace("configure_tracing()", "")

    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert langsmith.finished_root()["name"] == "router_rag"
    assert not any(run.get("inputs") or run.get("outputs") for run in langsmith.runs.values())


@pytest.mark.integration
def test_aegra_traces_with_only_a_key_hides_the_text_and_sends_ratings(langsmith):
    with deployment("aegra", 1, **keyed(langsmith), HANSANG_HIDE_TRACE_TEXT="true") as server:
        thread = server.new_thread(KEY)
        server.say(KEY, thread, QUESTION, "router_rag")
        root = langsmith.finished_root()
        check_ratings(server.sdk(), thread, langsmith)

    assert labels(root)["graph"] == "router_rag" and "급여" not in json.dumps(langsmith.runs, ensure_ascii=False)


@pytest.mark.integration
def test_the_command_line_is_traced_with_the_key_in_dotenv(langsmith, tmp_path):
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in keyed(langsmith).items()), "utf-8")

    hansang_process("chat", "react_agent", stdin=QUESTION, cwd=tmp_path)

    assert labels(langsmith.finished_root())["graph"] == "react_agent"


@pytest.mark.parametrize("switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"])
@pytest.mark.integration
def test_with_no_key_no_byte_leaves_even_if_tracing_is_switched_on(langsmith, switch):
    run_script(LANGSMITH_ENDPOINT=langsmith.url, **{switch: "true"})

    assert langsmith.paths == []


@pytest.mark.parametrize("off", ["false", "False", "0", " false"])
@pytest.mark.parametrize("switch", SWITCHES)
def test_any_switch_turns_tracing_off_whatever_the_others_say(monkeypatch, switch, off):
    for name, value in {"LANGSMITH_API_KEY": "lsv2-test", **dict.fromkeys(SWITCHES, "true")}.items():
        monkeypatch.setenv(name, value)
    assert tracing_is_on()
    monkeypatch.setenv(switch, off)
    assert not tracing_is_on()


@pytest.mark.integration
def test_no_byte_leaves_a_script_or_a_server_that_has_a_key_and_a_switch_off(langsmith):
    run_script(**keyed(langsmith), LANGSMITH_TRACING_V2="false", LANGCHAIN_TRACING="true")
    with dev_server(**keyed(langsmith), LANGCHAIN_TRACING_V2="false") as url:
        client = get_sync_client(url=url, api_key=None)
        thread = client.threads.create()["thread_id"]
        for line in ("I'm allergic to shrimp", "What's good?", "Thanks"):
            assert client.runs.wait(thread, "waiter", input=said(line))["answer"]
            rate(client, thread, "down")

    assert not langsmith.runs and not [path for path in langsmith.paths if path.startswith(("/sessions", "/feedback"))]


@pytest.mark.integration
def test_hidden_text_includes_file_names_in_tools_and_the_words_of_errors(langsmith, model):
    model.will("Hello!", Failure(400, message="It can't read 비밀스러운 words."))
    settings = keyed(langsmith) | {"HANSANG_HIDE_TRACE_TEXT": "true"}

    hansang_process("chat", "react_agent", stdin="Hi\nHello\n", **settings)

    assert "mileage-programme" in json.dumps(model.requests[0])
    calls = [run for run in langsmith.runs.values() if run["run_type"] == "llm"]
    answered, failed = sorted(run.get("error") or "" for run in calls)
    assert not answered and failed.endswith("RequestError")
    sent = json.dumps(langsmith.runs, ensure_ascii=False)
    assert not [word for word in ("mileage", "누리항공", "비밀스러운") if word in sent]


@pytest.mark.integration
def test_a_langsmith_that_never_answers_does_not_hold_up_the_turn(langsmith):
    langsmith.answering.clear()
    env = os.environ | keyed(langsmith)
    with subprocess.Popen([sys.executable, "-c", SCRIPT], env=env, stdout=subprocess.PIPE, text=True) as script:
        status = script.stdout.readline()
        asked_so_far = list(langsmith.paths)
        script.kill()

    assert status == "answered\n"
    assert len(asked_so_far) <= 1, "the turn sat through a timeout and a retry"


@pytest.mark.integration
def test_a_failing_langsmith_does_not_fail_the_turn(langsmith):
    langsmith.status = 403

    run_script(**keyed(langsmith))

    assert "/runs/multipart" in langsmith.paths


@pytest.mark.integration
def test_the_server_traces_and_sends_ratings_and_one_setting_keeps_all_text_out(langsmith, model):
    model.will("비밀스러운 급여는 21일에 지급합니다 [1].")
    with dev_server(**keyed(langsmith), HANSANG_HIDE_TRACE_TEXT="true") as url:
        client = get_sync_client(url=url, api_key=None)
        thread = client.threads.create()["thread_id"]
        list(client.runs.stream(thread, "router_rag", input=said(QUESTION), stream_mode="messages-tuple"))
        root = langsmith.finished_root()
        check_ratings(client, thread, langsmith)

    assert labels(root) == {"graph": "router_rag", "mode": "generative", "language": "ko", "thread_id": thread}
    assert {"llm", "retriever"} <= {run["run_type"] for run in langsmith.runs.values()}
    sent = json.dumps(langsmith.runs, ensure_ascii=False)
    assert not [word for word in ("급여", "21일", "비밀스러운") if word in sent]


def test_a_rating_that_langsmith_refused_is_logged_and_the_next_one_makes_up_for_it(langsmith, monkeypatch, caplog):
    for name, value in keyed(langsmith).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(feedback, "_waiting", cache(feedback._waiting.__wrapped__))
    monkeypatch.setattr("langsmith.utils.get_env_var", get_env_var.__wrapped__)
    monkeypatch.setattr(feedback, "get_tracer_project", lambda: "tables")
    id_, trace = uuid.uuid4(), {"id": str(uuid.uuid4()), "start": "2027-03-02T12:00:00+00:00"}

    feedback.send_score(feedback.Score(id_, trace, 1, is_new=True))
    for _ in range(300):
        if "was not sent" in caplog.text:
            break
        time.sleep(0.1)
    langsmith.runs[trace["id"]] = {"session_name": "tables"}
    feedback.send_score(feedback.Score(id_, trace, 0, is_new=False))

    assert "was not sent" in caplog.text and langsmith.scores_become([0])


@pytest.mark.live
def test_a_trace_arrives_at_the_real_langsmith():
    if not (key := os.environ.get("LANGSMITH_API_KEY")):
        pytest.skip("set LANGSMITH_API_KEY")
    project = f"hansang-test-{uuid.uuid4()}"
    run_script(LANGSMITH_PROJECT=project)
    time.sleep(10)  # Ingestion is not immediate.

    client = Client(api_url=os.environ.get("LANGSMITH_ENDPOINT"), api_key=key)
    [root] = client.list_runs(project_name=project, is_root=True)
    client.delete_project(project_name=project)
    assert (root.metadata["graph"], root.metadata["language"]) == ("router_rag", "ko")
