"""A seeded search for messages that are slow to answer. It exits 1 if a turn takes two seconds of processor time.

uv run python -m scripts.slow_messages --count 200 --seed 1
"""

import argparse
import asyncio
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module

from langgraph.checkpoint.memory import InMemorySaver

from hansang import samples, words

from .environment import clear_user_settings

GRAPHS = ["waiter", "agentic_rag", "router_rag", "react_agent"]
# These come before and after each generated message, since a turn also reads the turns before it.
ORDINARY = {"waiter": "I'm allergic to shrimp. What's good?", "": "When do miles expire?"}
FOLLOW_UP = "And how much is that?"
# Besides letters and punctuation: characters that normalising expands or reorders.
CHARACTERS = [*"가은을도이ㅋㄱaA1٣.,?!'\"-/(\n\t ₩$中あ😀ﷺ㎒½", "\u0301\u0323", "\u1100\u1161", "\u200b"]
ONCE_SLOW = ["only ", "금액", "dhal ", "fish and ", "가나 ", "What is a ", "굴", "새우"]
OPENINGS = ["", "", "I'm allergic to", "I'm not allergic to", "I'll have", "Does it have", "What about", "How much is"]
ENDINGS = ["", "", "?", "알레르기 있어요", "빼 주세요", "주세요", "얼마예요?", "은요?"]
SEPARATORS = ["", "", " ", " ", ", ", ". ", "? ", "\n", " and ", "랑 "]


def vocabularies() -> list[list[str]]:
    """The words of each word list, sample document and menu: whatever the code might match."""

    def lists(value: object) -> Iterator[str]:
        if isinstance(value, dict):
            yield " ".join(value)
            yield from (text for inner in value.values() for text in lists(inner))
        else:
            yield str(value)

    files = [*samples.DOCUMENTS.glob("*.md"), *samples.MENU.glob("*.csv")]
    texts = [text for _, table in sorted(words.load_all().items()) for text in lists(table)]
    texts += [" ".join(lists(table)) for _, table in sorted(words.load_all().items())] * 10
    texts += [file.read_text("utf-8") for file in sorted(files)] * 30
    return [found for text in texts if (found := re.findall(r"\w+(?:[ ']\w+)?", re.sub(r"\\\w", " ", text)))]


def messages(seed: int, length: int) -> Iterator[str]:
    """Runs of one character or word, then a few words repeated, many different words, or made-up ones."""
    chance, known = random.Random(seed), vocabularies()
    yield from (f"a{character * length}"[: length - 1] + "?" for character in CHARACTERS)
    yield from (f"not {(unit * length)[: length - 13]} so vegan" for unit in ONCE_SLOW)
    while True:
        pool = [word for _ in range(chance.randint(1, 3)) for word in chance.choice(known)]
        match chance.randrange(5):
            case 0 | 1:
                pool = chance.choices(pool, k=chance.randint(1, 3)) + chance.choices(CHARACTERS, k=chance.randint(0, 1))
            case 2:
                first, letters = chance.choice([("가", 11172), ("a", 26), ("A", 26), ("0", 10)])
                alphabet = [chr(ord(first) + at) for at in range(letters)]
                pool = ["".join(chance.choices(alphabet, k=chance.randint(2, 6))).title() for _ in range(2000)]
        body = chance.choice(SEPARATORS).join(chance.choices(pool, k=length))
        opening, ending = (chance.choice([*usual, *chance.choices(pool, k=3)]) for usual in (OPENINGS, ENDINGS))
        yield f"{opening} {body}"[: length - len(ending) - 1] + f" {ending}"


async def slowest_turn(name: str, message: str) -> float:
    graph = import_module(f"hansang.graphs.{name}.graph").graph.builder.compile(checkpointer=InMemorySaver())
    seconds = []
    for line in (ORDINARY.get(name, ORDINARY[""]), message, FOLLOW_UP):
        started = time.process_time()
        await graph.ainvoke({"messages": [("user", line)]}, {"configurable": {"thread_id": "1"}})
        seconds.append(time.process_time() - started)
    return max(seconds[1:])


async def search(graphs: list[str], seed: int, count: int, most_seconds: float) -> bool:
    from hansang.graphs.shared.turn import LONGEST_MESSAGE

    held = True
    # Each graph has messages of its own, since searches are remembered.
    for own_seed, name in enumerate(graphs, seed):
        await slowest_turn(name, "안녕하세요, 추천해 주세요")
        tried = zip(range(count), messages(own_seed, LONGEST_MESSAGE), strict=False)
        timed = sorted([(await slowest_turn(name, message), number, message) for number, message in tried])
        print(f"{name}: median {timed[len(timed) // 2][0]:.2f} s, slowest {timed[-1][0]:.2f} s", flush=True)
        for seconds, number, message in timed:
            if seconds >= most_seconds:
                held = False
                print(f"  {seconds:.2f} s: message {number}, {message[:60]!r} … {message[-20:]!r}", flush=True)
    return held


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graphs", nargs="*", default=GRAPHS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="messages for each graph")
    parser.add_argument("--seconds", type=float, default=2, help="the limit; raise it on a busy machine")
    options = parser.parse_args()
    clear_user_settings()
    with tempfile.TemporaryDirectory() as os.environ["HANSANG_HOME"]:
        sys.exit(not asyncio.run(search(options.graphs, options.seed, options.count, options.seconds)))
