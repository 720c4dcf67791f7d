"""A guest who talks to the stack as the chat page does, and the model that answers them. For faults.py."""

import asyncio
import json
import re
import secrets
import string
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Self

import httpx

from tests.support.openai_double import OpenAIDouble, Reply, prompt_text, schema_name

MODEL_SECONDS = 0.3
ALLERGENS = ["shrimp", "peanut", "sesame", "egg", "milk", "buckwheat", "walnut"]
NAME = re.compile(r"zq[a-z]{8}")
"""Each guest signs their questions, and the model signs its answer with every name in its prompt."""


class SlowModel(OpenAIDouble):
    def __init__(self) -> None:
        super().__init__()
        self.resume = threading.Event()
        """Clear it to hold every call."""
        self.resume.set()

    def respond(self, request: dict[str, Any]) -> Reply:
        self.resume.wait(60)
        question, names = request["messages"][-1]["content"], " ".join(set(NAME.findall(prompt_text(request))))
        decisions = {
            "GuestRequest": {"commands": [{"kind": "find"}]},
            "Route": {"searches": [{"query": question}]},
            "Grades": {"relevant": [1]},
        }
        if decision := decisions.get(schema_name(request)):
            return Reply(json.dumps(decision), wait=MODEL_SECONDS)
        if passage := re.search(r"<passage .*>\n([^\n.?!]+)", question):
            return Reply(f"{passage[1]} {names} [1].", wait=MODEL_SECONDS)
        return Reply("Here are a few that guests enjoy.", wait=MODEL_SECONDS)


class TurnFailed(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status = status


@dataclass
class Guest:
    servers: Iterator[httpx.AsyncClient]
    """Each request goes to the next instance."""
    assistant: str
    name: str
    allergen: str
    credential: str
    thread: str = ""

    @classmethod
    async def arrive(
        cls, servers: Sequence[httpx.AsyncClient], key: str, assistant: str, number: int, table: str | None = None
    ) -> Self:
        name = "zq" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(8))
        first = number // 2 % len(servers)
        guest = cls(cycle([*servers[first:], *servers[:first]]), assistant, name, ALLERGENS[number % 7], key)
        wanted = {"guest_id": secrets.token_hex(8), "table": table}
        guest.credential = (await guest._call("POST", "/guests/token", wanted))["token"]
        await guest.new_thread()
        return guest

    async def new_thread(self) -> None:
        self.thread = "/threads/" + (await self._call("POST", "/threads", {}))["thread_id"]

    async def declare_allergy(self) -> None:
        if not self.is_remembered(await self.say(f"I'm allergic to {self.allergen}")):
            raise TurnFailed(200, f"the waiter did not note {self.allergen}")

    async def say(self, text: str) -> dict[str, Any]:
        """The thread's values at the end of the turn."""
        return await self._turn({"messages": [{"role": "user", "content": text}]})

    async def tap(self, *commands: dict[str, Any]) -> dict[str, Any]:
        return await self._turn({"commands": commands})

    async def _turn(self, sent: dict[str, Any]) -> dict[str, Any]:
        body = {
            "assistant_id": self.assistant,
            "input": sent,
            "stream_mode": ["values", "messages-tuple"],
            "on_disconnect": "continue",
        }
        answer = await self._send("POST", f"{self.thread}/runs/stream", body)
        values = re.findall(r"^event: values\r?\ndata: (.*)", answer.text, re.MULTILINE)
        last = json.loads(values[-1]) if values else {}
        if not last.get("answer") or re.search(r"^event: error", answer.text, re.MULTILINE):
            raise TurnFailed(answer.status_code, answer.text[-150:])
        return last

    async def transcript(self) -> list[tuple[str, str]]:
        values = (await self._call("GET", f"{self.thread}/state"))["values"]
        return [(message["type"], message["content"]) for message in values.get("messages", [])]

    async def ending_of_last_run(self) -> str:
        while True:
            with suppress(httpx.HTTPError):
                status = (await self._call("GET", f"{self.thread}/runs"))[0]["status"]
                if status not in ("pending", "running"):
                    return status
            await asyncio.sleep(1)

    def is_remembered(self, values: dict[str, Any]) -> bool:
        known = json.dumps(values["answer"]["guest"])
        return [allergen for allergen in ALLERGENS if f'"{allergen}"' in known] == [self.allergen]

    def is_all_their_own(self, values: dict[str, Any]) -> bool:
        if set(NAME.findall(json.dumps(values))) != {self.name}:
            return False
        return (
            self.is_remembered(values) if self.assistant == "waiter" else self.name in values["messages"][-1]["content"]
        )

    async def _call(self, method: str, path: str, body: object = None) -> Any:
        return (await self._send(method, path, body)).raise_for_status().json()

    async def _send(self, method: str, path: str, body: object) -> httpx.Response:
        return await next(self.servers).request(method, path, json=body, headers={"x-api-key": self.credential})
