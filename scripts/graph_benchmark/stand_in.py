"""One model for both sides: it knows each case's right answer, and takes 300 ms and then 50 tokens a second."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import cycle
from multiprocessing import get_context
from typing import Any

from hansang.reasoning.documents.figures import figures
from hansang.reasoning.documents.prompts import NOT_FOUND
from tests.support.openai_double import OpenAIDouble, Reply, call, schema_name

from .cases import Turn

WAIT, SECONDS_A_TOKEN = 0.3, 1 / 50
ANSWER = "Here is an answer of an ordinary length, which gives the fact first and then says a little more about it"
CHAT = "Hello, and thank you. What would you like to know?"

Json = dict[str, Any]


class StandIn:
    def __init__(self, turns: list[Turn], understood: dict[str, Json], *, waits: bool = True) -> None:
        self.turns, self.understood, self.waits = turns, understood, waits

    def __call__(self, request: Json) -> Reply:
        reply = self._reply(request)
        if not isinstance(reply, Reply):
            reply = Reply(
                reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
            )
        return replace(reply, wait=WAIT, seconds_a_token=SECONDS_A_TOKEN) if self.waits else reply

    def _reply(self, request: Json) -> Reply | Json | str:
        messages = request["messages"]
        asking = [n for n, message in enumerate(messages) if message["role"] == "user"]
        start = max(n for n in asking if any(turn.say in messages[n]["content"] for turn in self.turns))
        asked, results = messages[start]["content"], [m["content"] for m in messages[start:] if m["role"] == "tool"]
        turn = max(
            (t for t in self.turns if t.say in asked), key=lambda t: (asked.rfind(t.say) + len(t.say), len(t.say))
        )
        read = "\n".join([asked.replace(turn.say, ""), *results])
        numbered = re.findall(r'<passage number="(\d+)"[^>]*>(.*?)</passage>', read, re.DOTALL)
        relevant = [int(number) for number, text in numbered if turn.answered_by(text)]
        if decision := schema_name(request):
            return self._decisions(turn, read, relevant)[decision]
        if turn.is_chat:
            return CHAT
        tools = [tool["function"]["name"] for tool in request.get("tools", [])]
        if tools and not results and not numbered:
            # Like a model that isn't sure which language holds the answer, it calls every tool at once.
            query = asked if asked.startswith("Please: ") else turn.query
            return Reply(calls=[made for name in tools for made in call(name, query=query).calls])
        if asked.startswith("Reword"):
            return f"Please: {turn.query}"
        if numbered:
            return f"{_answer_from(dict(numbered)[str(relevant[0])])} [{relevant[0]}]." if relevant else NOT_FOUND
        return f"{ANSWER}."

    def _decisions(self, turn: Turn, read: str, relevant: list[int]) -> dict[str, Json]:
        understood = self.understood.get(turn.say, {})
        return {
            "Route": {"searches": [] if turn.is_chat else [{"query": turn.query}]},
            "NeedsSearch": {"yes": not turn.is_chat},
            "Grades": {"relevant": relevant},
            "Relevant": {"yes": turn.answered_by(read)},
            # New each time, so that we spend both our rewrites, as the textbook does.
            "Rewrite": {"query": "Please: " * (1 + ("Please: " in read)) + turn.query},
            "GuestRequest": understood,
            "OnTopic": {"yes": {"kind": "chat", "about": "off_topic"} not in understood.get("commands", [])},
        }


def _answer_from(passage: str) -> str:
    """In the passage's own words, so that it passes the check of claims, and as long as `ANSWER` in tokens."""
    words = [word for word in re.findall(r"[^\W\d]{3,}", passage) if not figures(word)]
    answer = ""
    for word in cycle(words or re.findall(r"[^\W\d]+", passage)):
        if len(answer.encode()) >= len(ANSWER):
            break
        answer += f"{word} "
    return answer.strip()


@dataclass(frozen=True)
class Server:
    url: str
    pipe: Any

    def take_requests(self) -> list[Json]:
        """Return the requests that came since the last call."""
        self.pipe.send("requests")
        return self.pipe.recv()


@contextmanager
def serving(stand_in: StandIn) -> Iterator[Server]:
    """Serve the model from another process, so that it doesn't share the graphs' interpreter lock."""
    processes = get_context("spawn")
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_serve, args=(stand_in, theirs), daemon=True)
    process.start()
    try:
        yield Server(ours.recv(), ours)
    finally:
        process.terminate()


def _serve(stand_in: StandIn, pipe: Any) -> None:
    with OpenAIDouble() as double:
        double.respond = stand_in
        pipe.send(double.url)
        while pipe.recv():
            pipe.send(double.requests)
            double.requests.clear()
