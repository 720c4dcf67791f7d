"""Calls, tokens, waits and retrieval: ours beside the textbook's, on the same cases and the same model."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI
from langgraph.graph import StateGraph

from hansang.documents import SUFFIXES, read_passages
from hansang.menu.source import current_menu
from hansang.search.catalog import open_collection
from hansang.search.embedders import embedder
from tests.support.graphs import Thread

from . import textbook
from .caching import uncached_tokens
from .cases import Case
from .playing import Timing, ours, play
from .stand_in import Server

HIDDEN_FIELDS = ("among", "hints", "despite", "no_allergy")

Sides = dict[str, dict[str, float]]
"""Figures by "textbook" or "hansang", then by measure."""
Figures = dict[str, Sides]
"""Both sides' figures for each graph."""


@dataclass
class Run:
    """The turns that one side has played."""

    turns: list[Timing] = field(default_factory=list)
    uncached: int = 0

    async def play(self, builder: StateGraph, cases: list[Case], server: Server, at_once: int) -> None:
        await play(builder, cases[:1], 1)  # This loads the models and the menu, and is not counted.
        server.take_requests()
        self.turns += await play(builder, cases, at_once)
        self.uncached += uncached_tokens(server.take_requests())

    def summary(self) -> dict[str, float]:
        """Counts are means, and times are medians."""
        return {
            "calls": mean(turn.calls for turn in self.turns),
            "prompt tokens": mean(turn.prompt_tokens for turn in self.turns),
            "of those, uncached": self.uncached / len(self.turns),
            "first word, s": median(turn.first_word for turn in self.turns),
            "turn, s": median(turn.seconds for turn in self.turns),
        }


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
                forms[turn.say], known = {"commands": needs + _without_hidden(plan["commands"])}, chips
    return forms


def _without_hidden(form: Any) -> Any:
    """A model is not shown these fields of a command, so it can't write them."""
    if isinstance(form, dict):
        return {key: _without_hidden(value) for key, value in form.items() if key not in HIDDEN_FIELDS}
    return list(map(_without_hidden, form)) if isinstance(form, list) else form


async def compare_waiters(guests: list[Case], menus: Path, server: Server, at_once: int) -> Sides:
    runs: dict[str, Run] = defaultdict(Run)
    for menu, cases in by_menu(guests, menus).items():
        os.environ["HANSANG_MENU"] = menu
        dishes = [
            f"{dish.name}, {dish.category}: {dish.description} {' / '.join(str(p.amount) for p in dish.prices)} "
            + " ".join(mark.allergen for mark in dish.marks if mark.basis == "declared")
            for dish in current_menu().dishes
        ]
        await runs["textbook"].play(textbook.waiter(_model(server), dense_top_five(dishes)), cases, server, at_once)
        await runs["hansang"].play(ours("waiter"), cases, server, at_once)
    return {side: run.summary() for side, run in runs.items()}


async def compare_document_graphs(
    name: str, questions: list[Case], retriever: BaseRetriever, server: Server, at_once: int
) -> Sides:
    runs: dict[str, Run] = defaultdict(Run)
    await runs["textbook"].play(getattr(textbook, name)(_model(server), retriever), questions, server, at_once)
    await runs["hansang"].play(ours(name), questions, server, at_once)
    return {side: run.summary() for side, run in runs.items()}


def answers_in_the_top_five(questions: list[Case], retriever: BaseRetriever) -> dict[str, float]:
    turns = [case.turns[0] for case in questions if case.turns[0].answers]
    searches = {
        "textbook": lambda query: [document.page_content for document in retriever.invoke(query)],
        "hansang": lambda query: [hit["text"] for hit in open_collection().search(query)],
    }
    return {side: mean(any(map(t.answered_by, search(t.say))) for t in turns) for side, search in searches.items()}


def _model(server: Server) -> ChatOpenAI:
    return ChatOpenAI(model="stand-in", api_key="none", base_url=server.url, stream_usage=True)
