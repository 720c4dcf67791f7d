import json
import runpy
import subprocess

import pytest
from langgraph_sdk import Auth

from hansang.graphs.router_rag.graph import graph
from hansang.server.access.auth import authenticate
from hansang.server.aegra import write_config
from hansang.server.engine import JOBS
from tests.support.cli import BIN
from tests.support.server import QUIET, ROOT


@pytest.mark.integration
def test_the_cloud_image_is_locked_and_holds_the_embedding_model(tmp_path, monkeypatch):
    for name, value in QUIET.items():
        monkeypatch.setenv(name, value)
    subprocess.run([BIN / "langgraph", "validate"], cwd=ROOT, check=True)
    subprocess.run([BIN / "langgraph", "dockerfile", tmp_path / "Dockerfile"], cwd=ROOT, check=True)
    written = (tmp_path / "Dockerfile").read_text("ascii")
    assert '"disable_studio_auth": true' in written and "hansang.server.app:app" in written
    assert f"N_JOBS_PER_WORKER={JOBS}" in written and "-c constraints.txt" in written
    assert written.index("uv pip install") < written.index("hansang search warm --collection sample")


async def test_without_the_gate_nobody_gets_in():
    with pytest.raises(Auth.exceptions.HTTPException, match="401"):
        await authenticate({})


def test_aegra_gets_a_file_for_each_graph_whether_it_is_named_by_module_or_by_path(tmp_path):
    config = json.loads((ROOT / "langgraph.json").read_text("ascii"))
    config["graphs"]["mine"] = {"path": "./mine/graph.py:graph", "description": "My own"}
    (tmp_path / "langgraph.json").write_text(json.dumps(config), "utf-8")
    graphs = json.loads(write_config(tmp_path / "langgraph.json", tmp_path).read_text("utf-8"))["graphs"]
    file, name = graphs["router_rag"]["path"].rsplit(":", 1)
    assert runpy.run_path(file)[name] is graph
    assert graphs["mine"] == {"path": f"{tmp_path / 'mine/graph.py'}:graph", "description": "My own"}
