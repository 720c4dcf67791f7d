"""The document reasoner that asks a chat model, wherever the search's own scores don't settle the matter."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...language import Language
from ...search.lookup import Search
from ...search.reranking import strength
from ...search.results import File, Hit
from ...search.threads import in_document_thread
from ..history import within_budget
from ..model import ChatModel
from ..usage import calls_so_far
from . import prompts, rendering
from .answering import answered
from .claims import unsupported
from .extractive.reasoner import small_talk_reply
from .grounding import without_markers
from .protocol import Inquiry, Searched, Written
from .replies import not_found
from .request import LIKELY, SURE, Request, first_hits, request_of
from .searches import MOST_SEARCHES, TOOL_NAMES, Query, as_query, asked_for, called_for, distinct, tool_for

DECISIVE = 2.0
"""Passages that are led by one this strong go to the writer with no call to plan or to grade."""
NEVER_CHAT = 0.2
"""With less chance than this of being small talk, a message is searched whatever the model says."""


class Route(BaseModel):
    searches: list[Query] = Field(description="Empty for small talk.", max_length=MOST_SEARCHES)


class Grades(BaseModel):
    relevant: list[int] = Field(description="The numbers of the passages that help.", max_length=40)


class Rewrite(BaseModel):
    query: str | None = Field(description="Null if no other query could help.")


@dataclass(frozen=True)
class GenerativeReasoner:
    inquiry: Inquiry
    model: ChatModel

    async def route(self) -> list[Search]:
        request = await self._request()
        if request.chat >= SURE:
            return []
        if await self._needs_no_plan(request):
            return [request.search]
        files = await self._files()
        route = await self.model.decide(Route, self._conversation(prompts.ROUTE, files, speaking=False))
        searches = request.limited(distinct(asked_for(query.model_dump(), files) for query in route.searches))
        return searches or [request.search] * (request.chat < NEVER_CHAT)

    async def small_talk(self) -> Written:
        request, files = await self._request(), await self._files()
        # A remark is often about a fact, and a model that answers it with no passage would have to invent one.
        if request.chat_intent in ("contents", "remark") and request.chat >= LIKELY:
            return await in_document_thread(small_talk_reply, self.inquiry, request)
        return await self._chat(await self.model.draft(self._conversation(prompts.CHAT, files)), request, files)

    async def plan(self) -> list[Search] | Written:
        return await self._first_step(prompts.AGENT, [None])

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        if not hits or _is_decisive(searches, hits):
            return list(hits)
        prompt = [SystemMessage(prompts.GRADE), HumanMessage(rendering.with_question(hits, as_query(searches)))]
        grades = await self.model.decide(Grades, prompt)
        return [hit for number, hit in enumerate(hits, 1) if number in grades.relevant]

    async def rewrite(self, tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
        queries = [search.standing_alone for search in tried]
        question = prompts.TRIED.format(question=queries[0], tried=json.dumps(queries, ensure_ascii=False))
        prompt = [
            SystemMessage(f"{prompts.REWRITE}\n\n{rendering.file_list(await self._files())}"),
            HumanMessage(rendering.with_question(hits[:2], question)),
        ]
        search = asked_for((await self.model.decide(Rewrite, prompt)).model_dump(), [])
        if not search or search.query in queries:
            return None
        return (await self._request()).limited([replace(search, want=tried[0].want)])[0]

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Search] | Written:
        if not hits:
            return not_found(self.inquiry.language)
        asked = rendering.with_question(hits, self.inquiry.question)
        if calls_so_far():
            return await self._answer(self._conversation(prompts.WRITE, asked=asked), hits)
        # Only code has read the question so far, so the model may put the search right.
        files = await self._files()
        prompt = self._conversation(prompts.WRITE_OR_SEARCH, files, asked=asked)
        step = await answered(self.model, prompt, hits, self.inquiry.language, [tool_for(None)])
        if isinstance(step, Written):
            return step
        new = [search for search in await self._called_for(step) if search not in searches]
        return new or await self._answer(self._conversation(prompts.WRITE, asked=asked), hits)

    async def act(self, done: Sequence[Searched], may_search: bool) -> list[Search] | Written:
        if not done:
            return await self._first_step(prompts.REACT, ["ko", "en"])
        hits = list({hit["id"]: hit for searched in done for hit in searched.hits}.values())
        tried = [searched.search for searched in done]
        if not may_search:
            return await self.write(tried, hits)
        files = await self._files()
        prompt = self._conversation(prompts.REACT, files) + rendering.tool_steps(done)
        step = await answered(self.model, prompt, hits, self.inquiry.language, list(map(tool_for, TOOL_NAMES)))
        if isinstance(step, AIMessage):
            new = [search for search in await self._called_for(step) if search not in tried]
            return new or await self.write(tried, hits)
        # The model is told to try both languages before it gives up, and code makes sure.
        languages = {search.language for search in tried}
        if step.status == "not_found" and None not in languages and {file.language for file in files} - languages:
            return [replace(tried[0], language=None)]
        return step

    async def _first_step(self, instructions: str, languages: Sequence[Language | None]) -> list[Search] | Written:
        request = await self._request()
        if request.chat >= SURE:
            return await self.small_talk()
        if await self._needs_no_plan(request):
            return [request.search]
        files = await self._files()
        tools = [tool_for(language) for language in languages]
        step = await self.model.say(self._conversation(instructions, files), tools, streamed=False)
        if step.tool_calls or request.chat < NEVER_CHAT:
            return await self._called_for(step) or [request.search]
        return await self._chat(step.text, request, files)

    async def _needs_no_plan(self, request: Request) -> bool:
        """Whether the message is well served as it stands. A comparison needs a search for each subject."""
        if request.chat >= LIKELY or request.intents["compare"] >= LIKELY:
            return False
        return _is_decisive([request.search], await in_document_thread(first_hits, self.inquiry, request))

    async def _answer(self, prompt: Sequence[BaseMessage], hits: Sequence[Hit]) -> Written:
        written = await answered(self.model, prompt, hits, self.inquiry.language)
        assert isinstance(written, Written)
        return written

    async def _chat(self, reply: str, request: Request, files: Sequence[File]) -> Written:
        """The model's small talk, unless it answers a remark, or has a figure or a link that the owner didn't give."""
        text = without_markers(reply)
        given = f"{self.inquiry.persona}\n{rendering.file_list(files)}"
        may_speak = text and prompts.NOT_FOUND not in text and request.chat_intent != "remark"
        if may_speak and not await in_document_thread(unsupported, text, given):
            return Written(text, "chat")
        return await in_document_thread(small_talk_reply, self.inquiry, request)

    async def _called_for(self, step: AIMessage) -> list[Search]:
        return (await self._request()).limited(called_for(step, await self._files()))

    async def _request(self) -> Request:
        return await in_document_thread(request_of, self.inquiry)

    async def _files(self) -> list[File]:
        return await in_document_thread(self.inquiry.collection.files)

    def _conversation(
        self, instructions: str, files: Sequence[File] = (), *, speaking: bool = True, asked: str = ""
    ) -> list[BaseMessage]:
        inquiry, system = self.inquiry, [instructions, *[rendering.file_list(files)] * bool(files)]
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


def _is_decisive(searches: Sequence[Search], hits: Sequence[Hit]) -> bool:
    return bool(hits) and (all(search.reads_a_file for search in searches) or max(map(strength, hits)) >= DECISIVE)
