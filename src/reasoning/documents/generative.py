"""The document reasoner that asks a chat model, wherever the search's own scores don't settle the matter."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...search.lookup import Search
from ...search.reranking import strength
from ...search.results import File, Hit
from ...search.threads import in_document_thread
from ...text.language import Language
from ..history import within_budget
from ..model import ChatModel, ToolSchema
from ..usage import calls_so_far
from . import prompts, rendering, tool_use
from .answering import answered
from .claims import unsupported
from .extractive.reasoner import small_talk_reply
from .grounding import without_markers
from .protocol import Inquiry, Step, Written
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
        request = await self._request()
        if request.chat >= SURE:
            return await self.small_talk()
        if await self._needs_no_plan(request):
            return [request.search]
        files = await self._files()
        step = await self.model.say(self._conversation(prompts.AGENT, files), [tool_for(None)], streamed=False)
        if step.tool_calls or request.chat < NEVER_CHAT:
            return await self._called_for(step) or [request.search]
        return await self._chat(step.text, request, files)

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
        if calls_so_far() or not hits:
            return await self._last_word(hits)
        # Only code has read the question so far, so the model may put the search right.
        files = await self._files()
        prompt = self._writing(
            prompts.WRITE_OR_SEARCH, files, asked=rendering.with_question(hits, self.inquiry.question)
        )
        step = await answered(self.model, prompt, hits, self.inquiry, [tool_for(None)])
        if isinstance(step, Written):
            return step
        new = [search for search in await self._called_for(step) if search not in searches]
        return new or await self._last_word(hits)

    async def act(self, done: Sequence[Step], may_act: bool) -> Step | Written:
        step = await (self._next_step(done, may_act) if done else self._first_step())
        if isinstance(step, Written) and step.status == "not_found":
            return tool_use.unanswered(done, self.inquiry) or step
        return step

    async def _first_step(self) -> Step | Written:
        request, files = await self._request(), await self._files()
        if request.chat >= SURE and not tool_use.may_need_a_tool(self.inquiry):
            return await self.small_talk()
        if await self._needs_no_plan(request):
            return Step([request.search])
        said = await self.model.say(self._acting(files), self._tools(files, ["ko", "en"]), streamed=False)
        if said.tool_calls:
            step = await in_document_thread(tool_use.step_of, said, [], self.inquiry, request, files)
            is_idle = files and not any(map(tool_use.runs, step.actions))
            return replace(step, actions=[*step.actions, request.search]) if is_idle else step
        if request.chat < NEVER_CHAT:
            return Step([request.search])
        if request.chat >= SURE and request.chat_intent == "contents":
            return await self.small_talk()
        return await self._chat(said.text, request, files)

    async def _next_step(self, done: Sequence[Step], may_act: bool) -> Step | Written:
        request, files = await self._request(), await self._files()
        found = await in_document_thread(tool_use.hits_by_action, done, self.inquiry)
        hits = [hit for new in found for hit in new]
        if not may_act:
            return await self._last_word(hits)
        prompt = self._acting(files)[:-1] + rendering.turn_so_far(self.inquiry.question, done, found)
        said = await answered(self.model, prompt, hits, self.inquiry, self._tools(files, list(TOOL_NAMES)))
        if isinstance(said, AIMessage):
            step = await in_document_thread(tool_use.step_of, said, done, self.inquiry, request, files)
            return await self._last_word(hits) if tool_use.is_all_repeats(step) else step
        if said.status != "not_found" or tool_use.has_failure(done):
            return said
        # The model is told to try both languages before it gives up, and code makes sure.
        tried = [action for step in done for action in step.actions if isinstance(action, Search)]
        languages = {search.language for search in tried}
        if None not in languages and {file.language for file in files} - languages:
            return Step([replace(tried[0], language=None) if tried else request.search])
        return said

    async def _last_word(self, hits: Sequence[Hit]) -> Written:
        if not hits:
            return not_found(self.inquiry.language)
        asked = rendering.with_question(hits, self.inquiry.question)
        written = await answered(self.model, self._writing(prompts.WRITE, asked=asked), hits, self.inquiry)
        assert isinstance(written, Written)
        return written

    def _tools(self, files: Sequence[File], languages: Sequence[Language | None]) -> list[ToolSchema]:
        return [*self.inquiry.tools, *(tool_for(language) for language in languages if files)]

    async def _needs_no_plan(self, request: Request) -> bool:
        """Whether the message is well served as it stands. A comparison needs a search for each subject."""
        if request.chat >= LIKELY or request.intents["compare"] >= LIKELY:
            return False
        return _is_decisive([request.search], await in_document_thread(first_hits, self.inquiry, request))

    async def _chat(self, reply: str, request: Request, files: Sequence[File]) -> Written:
        """The model's small talk, unless it answers a remark, or has a figure or a link that the owner didn't give."""
        text = without_markers(reply)
        given = f"{self.inquiry.persona}\n{rendering.file_list(files)}"
        may_speak = text and prompts.NOT_FOUND not in text and request.chat_intent != "remark"
        # Where tools can act, "Done, it's booked" would be believed, and here none has run.
        may_speak = may_speak and not tool_use.has_owners_tools(self.inquiry)
        if may_speak and not await in_document_thread(unsupported, text, given):
            return Written(text, "chat")
        return await in_document_thread(small_talk_reply, self.inquiry, request)

    async def _called_for(self, step: AIMessage) -> list[Search]:
        return (await self._request()).limited(called_for(step, await self._files()))

    async def _request(self) -> Request:
        return await in_document_thread(request_of, self.inquiry)

    async def _files(self) -> list[File]:
        return await in_document_thread(self.inquiry.collection.files)

    def _acting(self, files: Sequence[File]) -> list[BaseMessage]:
        return self._writing("\n".join([prompts.REACT, *[prompts.TOOLS] * bool(self.inquiry.tools)]), files)

    def _writing(self, task: str, files: Sequence[File] = (), *, asked: str = "") -> list[BaseMessage]:
        given = self.inquiry.instructions
        style = prompts.STYLE.format(instructions=given) if given else prompts.DEFAULT_STYLE
        return self._conversation(f"{task}\n\n{style}", files, asked=asked)

    def _conversation(
        self, task: str, files: Sequence[File] = (), *, speaking: bool = True, asked: str = ""
    ) -> list[BaseMessage]:
        inquiry, system = self.inquiry, [task, *[rendering.file_list(files)] * bool(files)]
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
