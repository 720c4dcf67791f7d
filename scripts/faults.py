"""Faults and load on the local Postgres stack. It prints its figures, and exits 1 if anything was lost or wrong.

uv run python -m scripts.faults crashes
uv run python -m scripts.faults orders
uv run python -m scripts.faults overlap
uv run python -m scripts.faults load --instances 2
"""

import argparse
import asyncio
import os
import secrets
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import psutil

from .conversation import Guest, SlowModel, TurnFailed
from .environment import clear_user_settings
from .order_faults import orders
from .stack import Stack, is_installed, stop_cleanly_on_signals

KEY = secrets.token_hex(24)
NO_LIMIT = "1000000"
LONGEST_RECOVERY = 240
"""Seconds. Aegra takes up to 135 to notice a run that Redis lost."""
MOST_GROWTH = 0.05
TURNS_A_THREAD = 10
QUESTIONS = {
    "waiter": ["What do you recommend?", "Anything spicy?", "How much is the japchae?"],
    "router_rag": ["Can I bring a pet on board?", "Who may use the lounge?", "How do I get a refund?"],
}


@contextmanager
def serving(instances: int) -> Iterator[tuple[Stack, SlowModel]]:
    clear_user_settings()
    with SlowModel() as model, tempfile.TemporaryDirectory() as home:
        settings = {
            "OPENAI_BASE_URL": model.url,
            "HANSANG_HOME": home,
            "HANSANG_API_KEY": KEY,
            "HANSANG_PUBLIC_ASSISTANTS": ",".join(QUESTIONS),
            "HANSANG_GUEST_TURNS_A_MINUTE": NO_LIMIT,
            "HANSANG_GUEST_TURNS_A_DAY": NO_LIMIT,
            "HANSANG_ALL_GUESTS_TURNS_A_DAY": NO_LIMIT,
        }
        with Stack(settings, instances) as stack:
            yield stack, model


def clients(stack: Stack) -> list[httpx.AsyncClient]:
    """A connection a request, as from many browsers."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return [httpx.AsyncClient(base_url=url, timeout=60, limits=limits, trust_env=False) for url in stack.urls]


async def crashes(stack: Stack, model: SlowModel, count: int) -> bool:
    """Each guest has told an allergy, and is waiting for the model when a part is killed."""
    held, servers = True, clients(stack)
    print("killed    finished turns lost  allergies lost  cut turns: completed/failed  duplicates  recovery")
    for part in ("a", "postgres", "redis"):
        guests = [await Guest.arrive(servers, KEY, "waiter", number) for number in range(count)]
        await asyncio.gather(*(guest.declare_allergy() for guest in guests))
        before = [await guest.transcript() for guest in guests]

        model.requests.clear()
        model.resume.clear()
        cut = [asyncio.create_task(guest.say("What do you recommend?")) for guest in guests]
        async with asyncio.timeout(60):
            while len(model.requests) < count:  # noqa: ASYNC110 (the model's threads add to it)
                await asyncio.sleep(0.05)
        stack.kill(part)
        killed = time.monotonic()
        model.resume.set()
        await asyncio.sleep(2)
        restart = asyncio.create_task(asyncio.to_thread(stack.start, part))

        async with asyncio.timeout(LONGEST_RECOVERY):
            endings = await asyncio.gather(*(guest.ending_of_last_run() for guest in guests))
        recovery = time.monotonic() - killed
        await restart
        for task in cut:
            task.cancel()
        await asyncio.gather(*cut, return_exceptions=True)

        lost = forgotten = duplicates = 0
        for guest, earlier in zip(guests, before, strict=True):
            same_thread, now = await guest.say("Anything spicy?"), await guest.transcript()
            lost += now[: len(earlier)] != earlier
            asked = [text for kind, text in now if kind == "human"]
            duplicates += len(asked) - len(set(asked))
            await guest.new_thread()
            forgotten += not all(map(guest.is_remembered, (same_thread, await guest.say("Anything spicy?"))))
        completed = endings.count("success")
        name = "instance" if part == "a" else part
        print(
            f"{name:9} {lost:19} {forgotten:15} {completed:21}/{count - completed:<6} {duplicates:11} {recovery:7.0f} s"
        )
        held &= not (lost or forgotten or duplicates)
    return held


async def overlap(stack: Stack, count: int) -> bool:
    """Two messages on one thread, sent to different instances up to 0.2 s apart."""
    outcomes, servers = Counter[str](), clients(stack)
    texts = ["I'm allergic to shrimp", "what's good?"]

    async def status(guest: Guest, text: str, delay: float) -> int:
        await asyncio.sleep(delay)
        try:
            await guest.say(text)
        except TurnFailed as failure:
            return failure.status
        return 200

    for number in range(count):
        guest = await Guest.arrive(servers, KEY, "waiter", number)
        texts.reverse()
        delay = 0.2 * number / count if number % 2 else 0
        statuses = await asyncio.gather(status(guest, texts[0], 0), status(guest, texts[1], delay))
        kept = [text for kind, text in await guest.transcript() if kind == "human"]
        is_honest = kept and statuses == [200 if text in kept else 409 for text in texts]
        outcomes["wrong" if not is_honest else "both" if len(kept) == 2 else "one"] += 1
    print(
        f"{count} pairs: {outcomes['both']} both kept, {outcomes['one']} with one refused (409), "
        f"{outcomes['wrong']} lost or wrong"
    )
    return not outcomes["wrong"]


async def load(stack: Stack, model: SlowModel, count: int, seconds: float) -> bool:
    """Half talk to the waiter and half to router_rag, with no pause, each to a new thread every ten turns."""
    latencies: list[float] = []
    errors, crossed, memory, servers = Counter[str](), 0, [], clients(stack)
    instances = [psutil.Process(stack.processes[name].pid) for name in stack.instances]
    guests = [await Guest.arrive(servers, KEY, list(QUESTIONS)[number % 2], number) for number in range(count)]
    await asyncio.gather(*(guest.declare_allergy() for guest in guests if guest.assistant == "waiter"))
    others_before, started = _others_cpu_seconds(), time.monotonic()

    async def converse(guest: Guest) -> None:
        nonlocal crossed
        questions, turns = QUESTIONS[guest.assistant], 0
        while (sent := time.monotonic()) < started + seconds:
            turns += 1
            try:
                if turns % TURNS_A_THREAD == 0:
                    await guest.new_thread()
                values = await guest.say(f"{questions[turns % len(questions)]} {guest.name}")
            except (TurnFailed, httpx.HTTPError) as error:
                errors[repr(error)[:200]] += 1
                await asyncio.sleep(1)
                continue
            latencies.append(time.monotonic() - sent)
            crossed += not guest.is_all_their_own(values)

    async def watch() -> None:
        for _ in range(20):
            await asyncio.sleep(seconds / 20)
            memory.append(max(process.memory_info().rss for process in instances) / 2**20)
            model.requests.clear()

    await asyncio.gather(watch(), *map(converse, guests))
    elapsed = time.monotonic() - started
    others = (_others_cpu_seconds() - others_before) / elapsed
    middle, end = statistics.median(memory[8:12]), statistics.median(memory[-4:])
    twentieths = statistics.quantiles(latencies, n=20)
    print(f"{len(instances)} instance(s), {count} conversations, {elapsed:.0f} s, {len(latencies):,} turns")
    print(f"{len(latencies) / elapsed:.1f} turns/s, p50 {twentieths[9]:.2f} s, p95 {twentieths[18]:.2f} s")
    print(f"errors: {errors.total()} {dict(errors) or ''}\nanswers from another's thread: {crossed}")
    print(f"largest instance: {memory[3]:.0f} MB at a fifth, {middle:.0f} MB halfway, {end:.0f} MB at the end")
    print(f"other programs used {others:.2f} of this machine's {os.cpu_count()} cores")
    return not errors and not crossed and end < middle * (1 + MOST_GROWTH)


def _others_cpu_seconds() -> float:
    machine, us = psutil.cpu_times(), psutil.Process()
    ours = 0.0
    for process in (us, *us.children(recursive=True)):
        try:
            ours += sum(process.cpu_times()[:4])
        except psutil.NoSuchProcess:
            continue
    return machine.user + machine.nice + machine.system - ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=["crashes", "orders", "overlap", "load"])
    parser.add_argument("--guests", type=int, help="10 for crashes and orders, otherwise 50")
    parser.add_argument("--instances", type=int, choices=[1, 2], default=2, help="for load")
    parser.add_argument("--seconds", type=float, default=300, help="for load")
    options = parser.parse_args()
    if not is_installed():
        sys.exit("Run `scripts/stack.py install` first.")
    stop_cleanly_on_signals()
    with serving(options.instances if options.trial == "load" else 2) as (stack, model):
        if options.trial == "crashes":
            held = asyncio.run(crashes(stack, model, options.guests or 10))
        elif options.trial == "orders":
            held = asyncio.run(orders(stack, clients(stack), KEY, options.guests or 10))
        elif options.trial == "overlap":
            held = asyncio.run(overlap(stack, options.guests or 50))
        else:
            held = asyncio.run(load(stack, model, options.guests or 50, options.seconds))
        logs = "".join(map(stack.log, (*stack.instances, "postgres", "redis")))
        leaks = [
            line
            for line in logs.splitlines()
            if any(private in line for private in (KEY, stack.password, "zq", "allergic", "recommend?"))
        ]
        print(f"log lines with a key or a message: {len(leaks)} of {len(logs.splitlines()):,}", *leaks[:3], sep="\n")
    sys.exit(not held or bool(leaks))


if __name__ == "__main__":
    main()
