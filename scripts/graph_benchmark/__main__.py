"""Measure our graphs beside textbook ones: uv run --group bench python -m scripts.graph_benchmark"""

import argparse
import asyncio
import os
import tempfile
import warnings
from pathlib import Path

from hansang import samples
from tests.support.cli import hansang
from tests.support.graphs import CHAT_GRAPHS

from ..environment import clear_user_settings
from . import comparison, footprint
from .cases import Case, read_cases
from .stand_in import Server, StandIn, serving

Cases = dict[str, list[Case]]
"""The conversations for each graph."""


def options() -> argparse.Namespace:
    here, parser = Path(__file__).parent, argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=Path, default=samples.DOCUMENTS, help="a folder to ingest")
    parser.add_argument("--questions", type=Path, default=here / "questions.jsonl", help="conversations on them")
    parser.add_argument("--menus", type=Path, default=samples.MENU.parent, help="a folder with a folder for each menu")
    parser.add_argument("--guests", type=Path, default=here / "guests.jsonl", help="conversations on those")
    parser.add_argument("--graphs", nargs="+", choices=CHAT_GRAPHS, default=CHAT_GRAPHS)
    parser.add_argument("--at-once", type=int, default=3, help="conversations that share the processor")
    parser.add_argument("--counts-only", action="store_true", help="only calls and tokens, with no wait for the model")
    parser.add_argument("--chart", type=Path, help="a PNG file to draw")
    return parser.parse_args()


def heading(title: str, *columns: str) -> None:
    print(f"\n{title:44}" + "".join(f"{column:>14}" for column in columns), flush=True)


def row(title: str, *values: float) -> None:
    print(f"  {title:42}" + "".join(f"{value:14,.2f}" for value in values), flush=True)


async def beside_the_textbook(given: argparse.Namespace, cases: Cases, server: Server) -> comparison.Figures:
    figures, retriever = {}, None
    for name, played in cases.items():
        if name == "waiter":
            figures[name] = await comparison.compare_waiters(played, given.menus, server, given.at_once)
        else:
            if not retriever:
                retriever = comparison.dense_top_five(comparison.passages_in(given.documents))
                heading("search", "textbook", "hansang")
                row("answer in the top five", *comparison.answers_in_the_top_five(played, retriever).values())
            figures[name] = await comparison.compare_document_graphs(name, played, retriever, server, given.at_once)
        turns = sum(len(case.turns) for case in played)
        heading(f"{name}, {turns} turns ({turns - len(played)} not the first)", "textbook", "hansang", "ratio")
        for measure, theirs in figures[name]["textbook"].items():
            if not (given.counts_only and measure.endswith(", s")):
                row(measure, theirs, figures[name]["hansang"][measure], figures[name]["hansang"][measure] / theirs)
    return figures


async def with_no_model(cases: Cases) -> None:
    heading("a turn with no model, median", "ms", "times bare", "CPU ms", "times bare")
    bare = footprint.milliseconds_a_turn(None, next(iter(cases.values())) * 10)["message"]
    row("bare graph", bare.clock, 1, bare.cpu, 1)
    for name, played in cases.items():
        for kind, cost in footprint.milliseconds_a_turn(name, played).items():
            row(f"{name}, {kind}", cost.clock, cost.clock / bare.clock, cost.cpu, cost.cpu / bare.cpu)
    heading("stored", "KB, 20 turns", "KB, 200 turns", "ratio")
    for name, played in cases.items():
        short, long = await footprint.kilobytes_at_20_and_200_turns(name, played)
        row(name, short, long, long / short)


async def main(given: argparse.Namespace) -> None:
    questions = read_cases(given.questions)
    guests = read_cases(given.guests) if "waiter" in given.graphs else []
    cases = {name: guests if name == "waiter" else questions for name in given.graphs}
    if cases.keys() - {"waiter"}:
        hansang("ingest", given.documents.resolve()).check_returncode()
    understood = await comparison.understandings(guests, given.menus)
    turns = [turn for case in questions + guests for turn in case.turns]
    with serving(StandIn(turns, understood, waits=not given.counts_only)) as server:
        os.environ["OPENAI_BASE_URL"] = server.url
        figures = await beside_the_textbook(given, cases, server)
        if given.counts_only:
            return
        if guests:
            # The measures below use one menu: that with the most conversations.
            by_menu = comparison.by_menu(guests, given.menus)
            os.environ["HANSANG_MENU"], cases["waiter"] = max(by_menu.items(), key=lambda item: len(item[1]))
        heading("20 conversations at once", "times one")
        for name, played in cases.items():
            row(name, await footprint.slowdown_of_twenty_at_once(name, played))
    del os.environ["OPENAI_BASE_URL"]
    await with_no_model(cases)
    if given.chart:
        from .chart import draw  # Only this needs matplotlib.

        draw(figures, given.chart)


if __name__ == "__main__":
    clear_user_settings()
    # With it, the model double would spend time checking each request against OpenAI's specification.
    os.environ.pop("API_SPECS_DIR", None)
    # LangChain warns of its own `parsed` field whenever the textbook graphs stream a structured reply.
    warnings.filterwarnings("ignore", "Pydantic serializer warnings")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HANSANG_HOME"] = home
        asyncio.run(main(options()))
