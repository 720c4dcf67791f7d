"""The waiter's turns a second on the local Postgres stack, with no model, beside a bare graph's there.

uv run python -m scripts.throughput
"""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import httpx

from .conversation import Guest
from .environment import clear_user_settings
from .faults import KEY, NO_LIMIT, clients
from .stack import ROOT, Stack, is_installed, stop_cleanly_on_signals

MEAL = [
    "I'm allergic to shrimp",
    "What do you recommend?",
    "Two bulgogi and a soju",
    "Is the japchae spicy?",
    "The bill",
]


async def turns_a_second(servers: list[httpx.AsyncClient], assistant: str, guests: int, seconds: float) -> float:
    """Each guest has one meal after another, in a new thread. No message repeats, so none comes from a cache."""
    turns, started = 0, time.monotonic()

    async def converse(number: int) -> None:
        nonlocal turns
        guest = await Guest.arrive(servers, KEY, assistant, number)
        for line in cycle(MEAL):
            if time.monotonic() > started + seconds:
                return
            await guest.say(line + "." * (1 + turns // 30) + "!" * (turns % 30))
            turns += 1
            if line == MEAL[-1]:
                await guest.new_thread()

    await asyncio.gather(*map(converse, range(guests)))
    return turns / (time.monotonic() - started)


async def compare(stack: Stack, guests: int, seconds: float) -> None:
    servers = clients(stack)
    for name in ("bare", "waiter"):
        await turns_a_second(servers, name, guests, 3)
    bare, waiter = [await turns_a_second(servers, name, guests, seconds) for name in ("bare", "waiter")]
    print(f"{guests} guests, turns a second: waiter {waiter:.1f}, bare graph {bare:.1f}, ratio {waiter / bare:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--guests", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30, help="for each graph")
    options = parser.parse_args()
    if not is_installed():
        sys.exit("Run `scripts/stack.py install` first.")
    stop_cleanly_on_signals()
    clear_user_settings()
    with tempfile.TemporaryDirectory() as folder:
        project, config = Path(folder), json.loads((ROOT / "langgraph.json").read_text("utf-8"))
        config["graphs"]["bare"] = f"{ROOT}/scripts/bare_graph.py:graph"
        (project / "langgraph.json").write_text(json.dumps(config), "utf-8")
        limits = ("GUEST_TURNS_A_MINUTE", "GUEST_TURNS_A_DAY", "ALL_GUESTS_TURNS_A_DAY")
        settings = {"HANSANG_HOME": str(project / "home"), "HANSANG_API_KEY": KEY}
        settings |= {"HANSANG_PUBLIC_ASSISTANTS": "waiter,bare", **{f"HANSANG_{name}": NO_LIMIT for name in limits}}
        with Stack(settings, project=project) as stack:
            asyncio.run(compare(stack, options.guests, options.seconds))


if __name__ == "__main__":
    main()
