"""How long a large menu takes to load, and what it adds to a waiter's turn.

Run: python scripts/benchmark_menu.py [DISHES]. It exits 1 if a target is missed.
"""

import asyncio
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import openpyxl

from hansang import samples
from hansang.graphs.waiter.graph import graph

LOAD_TARGET_S = 2
TURN_TARGET_MS = 50
QUESTIONS = [
    "I'm allergic to shrimp and peanuts. What do you recommend?",
    "What is the cheapest vegetarian dish?",
    "How much is the Bulgogi?",
    "우유 알레르기가 있는데 만 원 이하 메뉴 추천해 주세요",
    "찌개 종류 뭐 있어요?",
    "Do you have anything with mushrooms?",
]
# In a new process, so that no cache is warm. Imports are left out: a server has done them before its first turn.
TIME_LOADING = """
import sys, time, pathlib
from hansang.menu.reading import read_menu
start = time.perf_counter()
menu = read_menu([pathlib.Path(sys.argv[1])])
print(time.perf_counter() - start, len(menu.dishes))
"""


def large_menu(count: int) -> list[list[str]]:
    """The sample's rows, and then others made from them, each with its own names, price and descriptions."""
    header, *rows = csv.reader((samples.MENU / "menu.csv").read_text("utf-8").splitlines())
    chance = random.Random(0)
    made = []
    for number in range(count - len(rows)):
        row, other = list(chance.choice(rows)), chance.choice(rows)
        row[2], row[3] = f"{row[2]} {number}호", f"{row[3]} No. {number}"
        row[4] = f"{chance.randrange(10, 600) * 100:,}원"
        for column in (5, 6):
            first, second = row[column].split(), other[column].lower().split()
            row[column] = " ".join([*first[: len(first) // 2], *second[len(second) // 2 :], f"({number})"])
        made.append(row)
    return [header, *rows, *made]


def save(rows: list[list[str]], path: Path) -> None:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


def load_seconds(path: Path, count: int) -> float:
    runs = [subprocess.check_output([sys.executable, "-c", TIME_LOADING, path], text=True).split() for _ in range(3)]
    if any(int(dishes) != count for _, dishes in runs):
        sys.exit(f"{path.name}: read {runs[0][1]} dishes, not {count}")
    return median(float(seconds) for seconds, _ in runs)


async def turn_ms(menu: Path) -> list[float]:
    """The median time of each question, after one round that warms up."""
    os.environ["HANSANG_MENU"] = str(menu)
    times: dict[str, list[float]] = {question: [] for question in QUESTIONS}
    for question in QUESTIONS * 8:
        start = time.perf_counter()
        await graph.ainvoke({"messages": [{"role": "user", "content": question}]})
        times[question].append((time.perf_counter() - start) * 1000)
    return [median(runs[1:]) for runs in times.values()]


def main(count: int = 5000) -> None:
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "LANGSMITH_"))]:
        del os.environ[name]
    rows = large_menu(count)
    with tempfile.TemporaryDirectory() as folder:
        loads = []
        for path in (Path(folder, "menu.xlsx"), Path(folder, "menu.csv")):
            save(rows, path)
            loads.append(load_seconds(path, count))
            print(f"{count:,} dishes from {path.name}: {loads[-1]:.2f} s (target {LOAD_TARGET_S} s)")
        small, large = asyncio.run(turn_ms(samples.MENU)), asyncio.run(turn_ms(path))
    added = [slow - quick for quick, slow in zip(small, large, strict=True)]
    print(f"A turn on the sample: {median(small):.0f} ms")
    print(f"Added to it: median {median(added):.0f} ms, most {max(added):.0f} ms (target {TURN_TARGET_MS} ms)")
    sys.exit(max(loads) >= LOAD_TARGET_S or max(added) >= TURN_TARGET_MS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
