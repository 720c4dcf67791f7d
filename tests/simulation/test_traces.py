import pytest

from tests.support.cli import hansang_process
from tests.support.trace_endpoint import TraceEndpoint

pytestmark = pytest.mark.integration


def test_the_targets_turns_are_part_of_the_conversations_trace():
    with TraceEndpoint() as langsmith:
        keys = {"LANGSMITH_ENDPOINT": langsmith.url, "LANGSMITH_API_KEY": "lsv2-test"}
        hansang_process("simulate", "--only", "your-documents-small-talk", **keys)
        root = langsmith.finished_root()

    turns = [run for run in langsmith.runs.values() if run["name"] == "router_rag"]
    assert (root["name"], root["extra"]["metadata"]["scenario"]) == ("user_simulator", "your-documents-small-talk")
    assert [run["trace_id"] for run in turns] == [root["id"]] * 2
