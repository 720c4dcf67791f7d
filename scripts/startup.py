"""How long a warm `langgraph dev` takes to start, beside one with a bare graph, and its memory when idle.

uv run python -m scripts.startup
"""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.server import dev_server

from .stack import ROOT, stop_cleanly_on_signals

ROUNDS = 3


def start(folder: Path) -> tuple[float, float, float]:
    """Seconds until it answers, the CPU seconds that took, and MB resident after a pause."""
    began = time.monotonic()
    with dev_server(folder=folder, HANSANG_HOME=str(folder / "home")):
        seconds, (server,) = time.monotonic() - began, psutil.Process().children()
        cpu = sum(server.cpu_times()[:2])
        time.sleep(5)  # The reranker loads in the background.
        return seconds, cpu, server.memory_info().rss / 2**20


def main() -> None:
    stop_cleanly_on_signals()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        bare, ours = Path(one), Path(other)
        config = {"dependencies": ["."], "graphs": {"bare": f"{ROOT}/scripts/bare_graph.py:graph"}}
        (bare / "langgraph.json").write_text(json.dumps(config), "utf-8")
        print(f"first start, indexing the samples: {start(ours)[0]:.1f} s")
        rounds = [(start(bare), start(ours)) for _ in range(ROUNDS)]
    for name, starts in zip(("bare graph", "Hansang"), zip(*rounds, strict=True), strict=True):
        seconds, cpu, memory = map(statistics.median, zip(*starts, strict=True))
        print(f"{name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {memory:.0f} MB idle")
    print(f"medians of {ROUNDS}; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
