"""The `orders` trial of faults.py: a part of the stack is killed while tables are confirming their orders."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import httpx

from .conversation import Guest, TurnFailed
from .stack import Stack

LONGEST_RECOVERY = 240
BETWEEN_TABLES = 0.03
"""Seconds, so that the kill finds turns before, in and after the storing of their order."""


async def orders(stack: Stack, servers: Sequence[httpx.AsyncClient], key: str, count: int) -> bool:
    """Each table taps yes on both instances at once, and again until it is told "sent". Then it orders a drink."""
    owner, held = {"x-api-key": key}, True

    async def stored() -> list[dict[str, Any]]:
        return (await servers[-1].get("/owner/orders", headers=owner)).raise_for_status().json()

    print("killed    tables  cut off  stored while cut off  lost  duplicates  recovery")
    for part in ("a", "postgres", "redis"):
        names = [f"{part} {number}" for number in range(count)]
        added = await servers[0].post("/owner/restaurants/default/tables", json={"names": names}, headers=owner)
        codes = {table["name"]: table["code"] for table in added.raise_for_status().json()}
        guests = [await Guest.arrive(servers, key, "waiter", at, codes[name]) for at, name in enumerate(names)]
        buttons = await asyncio.gather(*(_confirmation(guest, "Bulgogi") for guest in guests))

        tapping = [
            asyncio.create_task(_until_sent(guest, yes, at * BETWEEN_TABLES))
            for at, (guest, yes) in enumerate(zip(guests, buttons, strict=True))
        ]
        early: set[str] = set()
        async with asyncio.timeout(60):
            while not early:
                early = {order["table"] for order in await stored()}.intersection(names)
        stack.kill(part)
        killed, cut = time.monotonic(), {name for name, task in zip(names, tapping, strict=True) if not task.done()}
        await asyncio.sleep(2)
        async with asyncio.timeout(LONGEST_RECOVERY):
            await asyncio.gather(asyncio.to_thread(stack.start, part), *tapping)
            recovery = time.monotonic() - killed
            await asyncio.gather(*map(_order_a_drink, guests))

        lines = (line for order in await stored() if order["table"] in names for line in _served(order))
        found, wanted = Counter(lines), Counter((name, dish) for name in names for dish in ("Bulgogi", "Soju"))
        lost, duplicates = (wanted - found).total(), (found - wanted).total()
        label = "instance" if part == "a" else part
        print(f"{label:9} {count:6} {len(cut):8} {len(cut & early):21} {lost:5} {duplicates:11} {recovery:7.0f} s")
        held &= bool(cut) and not (lost or duplicates)
    return held


def _served(order: dict[str, Any]) -> list[tuple[str, str]]:
    return [(order["table"], line["name"]) for line in order["lines"] for _ in range(line["quantity"])]


async def _confirmation(guest: Guest, dish: str) -> dict[str, Any]:
    values = await guest.tap({"kind": "add", "item": {"dish": dish}}, {"kind": "send"})
    return values["answer"]["choices"][0]["commands"][0]


async def _order_a_drink(guest: Guest) -> None:
    await guest.ending_of_last_run()
    await _until_sent(guest, await _confirmation(guest, "Soju"))


async def _until_sent(guest: Guest, yes: dict[str, Any], delay: float = 0) -> None:
    async def is_sent() -> bool:
        with suppress(TurnFailed, httpx.HTTPError):
            return (await guest.tap(yes))["answer"]["order"]["state"] == "sent"
        return False

    await asyncio.sleep(delay)
    while True:
        if any(await asyncio.gather(is_sent(), is_sent())):
            return
        await asyncio.sleep(1)
