"""Redraw the pictures in docs/architecture.md from the graphs themselves."""

import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/architecture.md"
ENDS = {"__start__": "START([start])", "__end__": "END([end])"}


def picture(name: str) -> str:
    edges = import_module(f"hansang.graphs.{name}.graph").graph.get_graph().edges
    lines = sorted(
        f"  {ENDS.get(e.source, e.source)} {'-.->' if e.conditional else '-->'} {ENDS.get(e.target, e.target)}\n"
        for e in edges
    )
    return "".join(["flowchart LR\n", *lines])


def redrawn(page: str) -> str:
    """The page, with the Mermaid block under each graph's heading drawn anew."""
    blocks = re.compile(r"(### (\w+)\n.*?```mermaid\n).*?```", re.DOTALL)
    return blocks.sub(lambda found: f"{found[1]}{picture(found[2])}```", page)


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text("utf-8")), "utf-8")
