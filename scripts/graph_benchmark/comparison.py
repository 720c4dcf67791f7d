"""Calls, tokens, waits and retrieval: ours beside the textbook's, on the same cases and the same model."""

import os
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI

from hansang.documents import SUFFIXES, read_passages
from hansang.menu.source import current_menu
from hansang.search.catalog import open_collection
from hansang.search.embedders import embedder
from tests.support.graphs import DOCUMENT_GRAPHS, Thread

from . import textbook
from .cases import Case
from .playing import Timing, ours, play

AT_ONCE = 3
"""Few enough that conversations don't wait on each other."""

Figures = dict[str, dict[str, dict[str, float]]]
"""By graph, then "textbook" or "hansang", then measure."""


def dense_top_five(texts: list[str]) -> BaseRetriever:
    store = InMemoryVectorStore.from_documents([Document(text) for text in texts], embedder())
    return store.as_retriever(search_kwargs={"k": 5})


def passages_in(folder: Path) -> list[str]:
    files = [file for file in sorted(folder.rglob("*")) if file.suffix.lower() in SUFFIXES]
    return [passage["text"] for file in files for passage in read_passages(file, file.name)]


def by_menu(guests: list[Case], menus: Path) -> dict[str, list[Case]]:
    grouped = defaultdict(list)
    for case in guests:
        grouped[str(menus / case.menu)].append(case)
    return grouped


async def understandings(guests: list[Case], menus: Path) -> dict[str, dict[str, Any]]:
    """For each guest's line, the form that a good model would fill in, taken from the waiter without a model."""
    forms = {}
    for menu, cases in by_menu(guests, menus).items():
        os.environ["HANSANG_MENU"] = menu
        for case in cases:
            thread, known = Thread("waiter"), []
            for turn in case.turns:
                chips = (await thread.say(turn.say))["guest"]["chips"]
                plan = (await thread.graph.aget_state(thread.config)).values["plan"]
                needs = [{"kind": "note_need", "need": c["kind"], "item": c["id"]} for c in chips if c not in known]
                forms[turn.say], known = {"commands": needs + plan["commands"]}, chips
    return forms


async def compare_waiters(guests: list[Case], menus: Path) -> Figures:
    timings: dict[str, list[Timing]] = {"textbook": [], "hansang": []}
    for menu, cases in by_menu(guests, menus).items():
        os.environ["HANSANG_MENU"] = menu
        dishes = [
            f"{dish.name}, {dish.category}: {dish.description} {' / '.join(str(p.amount) for p in dish.prices)} "
            + " ".join(mark.allergen for mark in dish.marks if mark.basis == "declared")
            for dish in current_menu().dishes
        ]
        timings["textbook"] += await play(textbook.waiter(_model(), dense_top_five(dishes)), cases, AT_ONCE)
        timings["hansang"] += await play(ours("waiter"), cases, AT_ONCE)
    return {"waiter": {side: _summary(turns) for side, turns in timings.items()}}


async def compare_document_graphs(questions: list[Case], retriever: BaseRetriever) -> Figures:
    return {
        name: {
            "textbook": _summary(await play(getattr(textbook, name)(_model(), retriever), questions, AT_ONCE)),
            "hansang": _summary(await play(ours(name), questions, AT_ONCE)),
        }
        for name in DOCUMENT_GRAPHS
    }


def answers_in_the_top_five(questions: list[Case], retriever: BaseRetriever) -> dict[str, float]:
    turns = [case.turns[0] for case in questions if case.turns[0].answers]
    searches = {
        "textbook": lambda query: [document.page_content for document in retriever.invoke(query)],
        "hansang": lambda query: [hit["text"] for hit in open_collection().search(query)],
    }
    return {side: mean(any(map(t.answered_by, search(t.say))) for t in turns) for side, search in searches.items()}


def _model() -> ChatOpenAI:
    return ChatOpenAI(model="stand-in", api_key="none", base_url=os.environ["OPENAI_BASE_URL"], stream_usage=True)


def _summary(turns: list[Timing]) -> dict[str, float]:
    return {
        "calls": mean(turn.calls for turn in turns),
        "prompt tokens": mean(turn.prompt_tokens for turn in turns),
        "first word, s": median(turn.first_word for turn in turns),
        "turn, s": median(turn.seconds for turn in turns),
    }
