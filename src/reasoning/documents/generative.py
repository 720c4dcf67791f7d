"""The document reasoner that asks a chat model."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...language import Language, other_language
from ...search.results import Hit
from ...search.threads import in_document_thread
from ..history import within_budget
from ..model import ChatModel
from . import prompts, rendering
from .extractive import ExtractiveReasoner
from .grounding import grounded, without_markers
from .protocol import Inquiry, Search, Searched, SearchTools, Written
from .replies import not_found

FAIR_MATCH = 0.35
"""A first question whose best hit scores this much is searched as it stands, with no call to decide that."""
CLEAR_MATCH = 0.45
"""At this score a question is searched even though the model took it for small talk."""
LONGEST_QUERY = 500


class Route(BaseModel):
    query: str | None = Field(description="What to search for, or null for small talk.")


class Grades(BaseModel):
    relevant: list[int] = Field(description="The numbers of the passages that help.", max_length=20)


class Rewrite(BaseModel):
    query: str


@dataclass(frozen=True)
class GenerativeReasoner:
    inquiry: Inquiry
    model: ChatModel

    async def route(self) -> str | None:
        if await self._opening_match():
            return self.inquiry.question
        route = await self.model.decide(Route, self._conversation(prompts.ROUTE, speaking=False))
        return _query(route.query) or (self.inquiry.question if await self._match(CLEAR_MATCH) else None)

    async def small_talk(self) -> Written:
        reply = await self.model.say(self._conversation(prompts.CHAT))
        written = self._chat(reply) or await self._by_words.small_talk()
        return replace(written, message_id=reply.id)

    async def plan(self, tools: SearchTools) -> Search | Written:
        if await self._opening_match():
            return Search(self.inquiry.question)
        step = await self.model.say(self._conversation(prompts.AGENT), list(tools.values()), streamed=False)
        if step.tool_calls:
            return Search(_query(step.tool_calls[0]["args"].get("query")) or self.inquiry.question)
        return await self._unsearched(step, None)

    async def relevant(self, query: str, hits: Sequence[Hit]) -> list[Hit]:
        if not hits:
            return []
        prompt = [SystemMessage(prompts.GRADE), HumanMessage(rendering.with_question(hits, query))]
        grades = await self.model.decide(Grades, prompt)
        return [hit for number, hit in enumerate(hits, 1) if number in grades.relevant]

    async def rewrite(self, tried: Sequence[str], hits: Sequence[Hit]) -> str | None:
        summary = await in_document_thread(self.inquiry.collection.summary)
        coverage = prompts.COVERAGE.format(coverage=json.dumps(summary.descriptions, ensure_ascii=False))
        question = prompts.TRIED.format(question=tried[0], tried=json.dumps(list(tried), ensure_ascii=False))
        prompt = [
            SystemMessage(prompts.REWRITE),
            HumanMessage(f"{coverage}\n\n{rendering.with_question(hits[:2], question)}"),
        ]
        query = _query((await self.model.decide(Rewrite, prompt)).query)
        return None if query in tried else query

    async def write(self, query: str, hits: Sequence[Hit]) -> Written:
        if not hits:
            return not_found(self.inquiry.language)
        asked = rendering.with_question(hits, self.inquiry.question)
        return await self._grounded(await self.model.say(self._conversation(prompts.WRITE, asked=asked)), hits)

    async def act(self, done: Sequence[Searched], tools: SearchTools) -> list[Search] | Written:
        if not done:
            return await self._first_step(tools)
        hits = list({hit["id"]: hit for searched in done for hit in searched.hits}.values())
        if not tools:
            return await self.write(self.inquiry.question, hits)
        if not hits and (other := await self._other_language(done)):
            return [other]
        prompt = self._conversation(prompts.REACT) + rendering.tool_steps(done, tools)
        step = await self.model.say(prompt, list(tools.values()))
        if step.tool_calls:
            return self._new_searches(step, tools, done) or await self.write(self.inquiry.question, hits)
        written = await self._grounded(step, hits)
        # The model is told to try both languages before it gives up, and code makes sure.
        if written.status == "not_found" and (other := await self._other_language(done)):
            return [replace(other, message_id=step.id)]
        return written

    async def _first_step(self, tools: SearchTools) -> list[Search] | Written:
        if hit := await self._opening_match():
            return [Search(self.inquiry.question, hit["language"])]
        step = await self.model.say(self._conversation(prompts.REACT), list(tools.values()), streamed=False)
        if step.tool_calls:
            return self._new_searches(step, tools, []) or [Search(self.inquiry.question, self.inquiry.language)]
        outcome = await self._unsearched(step, self.inquiry.language)
        return [outcome] if isinstance(outcome, Search) else outcome

    async def _unsearched(self, reply: AIMessage, language: Language | None) -> Search | Written:
        """The model replied with no search. That stands for small talk, but not for an answer from memory."""
        chat = self._chat(reply)
        if chat and not await self._match(CLEAR_MATCH):
            return chat
        query = await self._by_words.route()
        return Search(query, language) if query else await self._by_words.small_talk()

    def _new_searches(self, step: AIMessage, tools: SearchTools, done: Sequence[Searched]) -> list[Search]:
        """The step's calls of tools that exist, one a language, less repeats."""
        tried = {(searched.search.query, searched.search.language) for searched in done}
        queries = {call["name"]: _query(call["args"].get("query")) for call in step.tool_calls}
        return [
            Search(query, language, step.id)
            for language, tool in tools.items()
            if (query := queries.get(tool["function"]["name"])) and (query, language) not in tried
        ]

    async def _other_language(self, done: Sequence[Searched]) -> Search | None:
        first = done[0].search
        other = other_language(first.language or self.inquiry.language)
        held = (await in_document_thread(self.inquiry.collection.summary)).descriptions
        untried = other in held and all(searched.search.language != other for searched in done)
        return Search(first.query, other) if untried else None

    @property
    def _by_words(self) -> ExtractiveReasoner:
        return ExtractiveReasoner(self.inquiry)

    async def _opening_match(self) -> Hit | None:
        # After an earlier question, even a good match may be a follow-up that found the wrong subject.
        is_first = all(exchange.answer.get("status") == "chat" for exchange in self.inquiry.history)
        return await self._match(FAIR_MATCH) if is_first else None

    async def _match(self, score: float) -> Hit | None:
        """The question's best hit, if it scores this much and the words aren't those of small talk."""
        if await self._by_words.route() is None:
            return None
        hits = await in_document_thread(self.inquiry.collection.search, self.inquiry.question, 1)
        return hits[0] if hits and hits[0]["score"] >= score else None

    def _conversation(self, instructions: str, *, speaking: bool = True, asked: str = "") -> list[BaseMessage]:
        inquiry, system = self.inquiry, [instructions]
        if speaking:
            system += [prompts.PERSONA.format(persona=inquiry.persona)] if inquiry.persona else []
            system.append(prompts.REPLY_IN.format(language=prompts.LANGUAGE_NAMES[inquiry.language]))
        # An earlier reply's markers and source list stand for passages that the model no longer sees.
        history = [
            replace(past, reply=without_markers(past.reply.rpartition("\n\n")[0]))
            if past.answer.get("citations")
            else past
            for past in inquiry.history
        ]
        return [SystemMessage("\n\n".join(system)), *within_budget(history), HumanMessage(asked or inquiry.question)]

    def _chat(self, reply: AIMessage) -> Written | None:
        """The reply as small talk, unless it is empty or states a figure that the user didn't give."""
        text = without_markers(reply.text)
        given = re.findall(r"\d+", f"{self.inquiry.question} {self.inquiry.persona}")
        is_plain = text and set(re.findall(r"\d+", text)) <= set(given)
        return Written(text, "chat", message_id=reply.id) if is_plain else None

    async def _grounded(self, reply: AIMessage, hits: Sequence[Hit]) -> Written:
        return await in_document_thread(grounded, reply.text, hits, self.inquiry.language, reply.id)


def _query(written: object) -> str | None:
    return written.strip()[:LONGEST_QUERY] or None if isinstance(written, str) else None
