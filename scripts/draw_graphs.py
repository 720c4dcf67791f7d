"""Redraw the pictures in docs/architecture.md and the READMEs from the graphs themselves."""

import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/architecture.md"
READMES = [Path(__file__).parents[1] / name for name in ("README.md", "README.ko.md")]
ENDS = {"__start__": "START([start])", "__end__": "END([end])"}


def picture(name: str) -> str:
    edges = import_module(f"hansang.graphs.{name}.graph").graph.get_graph().edges
    lines = sorted(
        f"  {ENDS.get(e.source, e.source)} {'-.->' if e.conditional else '-->'} {ENDS.get(e.target, e.target)}\n"
        for e in edges
    )
    return "".join(["flowchart LR\n", *lines])


def redrawn(page: str) -> str:
    """The page, with each Mermaid block drawn anew. A heading above it names its graph, or else `name` in the text."""
    blocks = re.compile(r"((?:### (\w+)\n.*?|`(\w+)`[^`\n]*\n\n)```mermaid\n).*?```", re.DOTALL)
    return blocks.sub(lambda found: f"{found[1]}{picture(found[2] or found[3])}```", page)


if __name__ == "__main__":
    for path in (PAGE, *READMES):
        path.write_text(redrawn(path.read_text("utf-8")), "utf-8")
