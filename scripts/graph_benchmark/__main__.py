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
from . import chart, comparison, footprint
from .cases import read_cases
from .stand_in import StandIn, serving


def options() -> argparse.Namespace:
    here, parser = Path(__file__).parent, argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=Path, default=samples.DOCUMENTS, help="a folder to ingest")
    parser.add_argument("--questions", type=Path, default=here / "questions.jsonl", help="conversations on them")
    parser.add_argument("--menus", type=Path, default=samples.MENU.parent, help="a folder with a folder for each menu")
    parser.add_argument("--guests", type=Path, default=here / "guests.jsonl", help="conversations on those")
    parser.add_argument("--chart", type=Path, help="a PNG file to draw")
    return parser.parse_args()


def show(title: str, figures: dict[str, float]) -> None:
    print(f"{title:34}", "; ".join(f"{measure} {value:.2f}" for measure, value in figures.items()), flush=True)


async def main(given: argparse.Namespace) -> None:
    questions, guests = read_cases(given.questions), read_cases(given.guests)
    hansang("ingest", given.documents.resolve()).check_returncode()
    understood = await comparison.understandings(guests, given.menus)
    menu, regulars = max(comparison.by_menu(guests, given.menus).items(), key=lambda item: len(item[1]))
    cases = {name: regulars if name == "waiter" else questions for name in CHAT_GRAPHS}

    os.environ["HANSANG_MENU"] = menu
    bare = footprint.milliseconds_a_turn(None, questions)
    for name in CHAT_GRAPHS:
        turn = footprint.milliseconds_a_turn(name, cases[name])
        show(f"{name}, no model", {"ms a turn": turn, "times a bare graph's": turn / bare})
    for name in CHAT_GRAPHS:
        short, long = await footprint.kilobytes_at_20_and_200_turns(name, cases[name])
        show(f"{name}, stored", {"KB at 20 turns": short, "at 200": long, "times": long / short})

    retriever = comparison.dense_top_five(comparison.passages_in(given.documents))
    show("answer in the top five", comparison.answers_in_the_top_five(questions, retriever))
    with serving(StandIn([turn for case in questions + guests for turn in case.turns], understood)) as url:
        os.environ["OPENAI_BASE_URL"] = url
        figures = await comparison.compare_waiters(guests, given.menus)
        figures |= await comparison.compare_document_graphs(questions, retriever)
        for name, sides in figures.items():
            for side, measures in sides.items():
                show(f"{name}, {side}", measures)
        os.environ["HANSANG_MENU"] = menu
        for name in CHAT_GRAPHS:
            show(
                f"{name}, 20 at once",
                {"times one alone": await footprint.slowdown_of_twenty_at_once(name, cases[name])},
            )
    if given.chart:
        chart.draw(figures, given.chart)


if __name__ == "__main__":
    clear_user_settings()
    # LangChain warns of its own `parsed` field whenever the textbook graphs stream a structured reply.
    warnings.filterwarnings("ignore", "Pydantic serializer warnings")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HANSANG_HOME"] = home
        asyncio.run(main(options()))
