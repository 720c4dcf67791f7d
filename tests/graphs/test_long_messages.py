"""Work is counted here, not timed. scripts/slow_messages.py searches for slow messages by the clock."""

import asyncio
import sys
import threading

import pytest

from hansang.menu.allergens import hear
from hansang.menu.guest import Guest
from hansang.search.collection import Collection
from hansang.search.embedders import embedder
from hansang.search.keywords import keywords
from tests.support.graphs import DOCUMENT_GRAPHS, Thread


def calls_in(work, text):
    count = 0

    def counted(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(counted)
    try:
        work(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("unit", ["가", "굴", "fish and ", "no egg "])
@pytest.mark.parametrize("work", [keywords, lambda text: hear(text, Guest())], ids=["keywords", "hear"])
def test_four_times_the_length_is_about_four_times_the_work(work, unit):
    work(unit)
    short, long = (calls_in(work, (unit * length)[:length]) for length in (1000, 4000))
    assert long < 5 * short


def test_a_run_of_adverbs_before_a_diet_is_read():
    # A pattern once took twice as long for each of these words, and so for ever for this line.
    assert hear("only " * 80 + "for him, and I'm strictly vegan", Guest()).guest.diets == ("vegan",)


@pytest.mark.parametrize("name", DOCUMENT_GRAPHS)
async def test_the_longest_message_is_embedded_in_a_few_windows_and_its_end_is_searched(name, monkeypatch):
    await Thread(name).say("When do miles expire?")
    windows, encode = [], embedder("local")._encode
    monkeypatch.setattr(embedder("local"), "_encode", lambda window: windows.append(window) or encode(window))

    answer = await Thread(name).say("가" * 7900 + f" {name}. When do miles expire?")

    assert answer["query"].endswith("When do miles expire?")
    assert sum(map(len, windows)) < 2000


@pytest.mark.parametrize("name", DOCUMENT_GRAPHS)
async def test_the_waiter_answers_while_searches_hold_every_thread(name, monkeypatch):
    released, searching, search = threading.Event(), threading.Event(), Collection.search

    def held(*arguments, **options):
        searching.set()
        released.wait()
        return search(*arguments, **options)

    monkeypatch.setattr(Collection, "search", held)
    readers = asyncio.gather(*(Thread(name).say("When do miles expire?") for _ in range(34)))
    try:
        async with asyncio.timeout(60):
            await asyncio.to_thread(searching.wait)
            answers = [await Thread("waiter").say(line) for line in ("My throat is swelling", "What's good?")]
    finally:
        released.set()
    assert [answer["status"] for answer in answers] == ["emergency", "answered"]
    assert all(answer["text"] for answer in await readers)
