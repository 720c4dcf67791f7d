"""The document reasoner that uses a chat model. It skips a call where the search scores are decisive."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...search.lookup import Search
from ...search.reranking import strength
from ...search.results import File, Hit
from ...search.threads import in_document_thread
from ..history import within_budget
from ..model import ChatModel, ToolSchema
from ..usage import calls_so_far
from . import prompts, rendering, tool_use
from .answering import write_answer
from .claims import unsupported
from .extractive.reasoner import small_talk_reply
from .grounding import without_markers
from .parsing import LIKELY, SURE, ParsedQuestion, first_hits, parse_question
from .protocol import AgentStep, FinalReply, Inquiry
from .pruning import pruned
from .replies import not_found
from .searches import (
    MOST_SEARCHES,
    SearchArguments,
    as_query,
    distinct,
    search_from,
    searches_called,
    tool_for,
)

DECISIVE = 2.0
"""If the best passage has this strength, the model answers at once, with no call to plan or to grade."""
NEVER_CHAT = 0.2
"""A message with less than this probability of being small talk is searched, whatever the model says."""


class Route(BaseModel):
    searches: list[SearchArguments] = Field(description="Empty for small talk.", max_length=MOST_SEARCHES)


class Grades(BaseModel):
    relevant: list[int] = Field(description="The numbers of the passages that help.", max_length=40)


class Rewrite(BaseModel):
    query: str | None = Field(description="Null if no other query could help.")


class GenerativeReasoner:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self.inquiry, self.model = inquiry, model
        self._parse = cache(partial(parse_question, inquiry))
        self._list_files = cache(inquiry.collection.files)

    async def route(self) -> list[Search]:
        parsed = await self._parsed()
        if parsed.chat >= SURE:
            return []
        if await self._first_search_is_enough(parsed):
            return [parsed.search]
        files = await self._files()
        route = await self.model.decide(Route, self._prompt(prompts.ROUTE, files, for_user=False))
        searches = parsed.limited(distinct(search_from(query.model_dump(), files) for query in route.searches))
        return [parsed.search] if not searches and parsed.chat < NEVER_CHAT else searches

    async def small_talk(self) -> FinalReply:
        parsed, files = await self._parsed(), await self._files()
        # A remark is often about a fact, and a model that answers it with no passage would have to invent one.
        if parsed.chat_intent in ("contents", "remark") and parsed.chat >= LIKELY:
            return await in_document_thread(small_talk_reply, self.inquiry, parsed)
        return await self._chat(await self.model.draft(self._prompt(prompts.CHAT, files)), parsed, files)

    async def plan(self) -> list[Search] | FinalReply:
        parsed = await self._parsed()
        if parsed.chat >= SURE:
            return await self.small_talk()
        if await self._first_search_is_enough(parsed):
            return [parsed.search]
        files = await self._files()
        step = await self.model.say(self._prompt(prompts.AGENT, files), [tool_for(None)], streamed=False)
        if step.tool_calls or parsed.chat < NEVER_CHAT:
            return await self._searches_called(step) or [parsed.search]
        return await self._chat(step.text, parsed, files)

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        if not hits:
            return []
        if _is_decisive(searches, hits):
            return await in_document_thread(pruned, searches[0], hits) if len(searches) == 1 else list(hits)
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
        search = search_from((await self.model.decide(Rewrite, prompt)).model_dump(), [])
        if not search or search.query in queries:
            return None
        return (await self._parsed()).limited([replace(search, want=tried[0].want)])[0]

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Search] | FinalReply:
        if calls_so_far() or not hits:
            return await self._final_reply(hits)
        # Only code has parsed the question so far, so the model may correct the search.
        files = await self._files()
        prompt = self._answer_prompt(
            prompts.WRITE_OR_SEARCH, files, asked=rendering.with_question(hits, self.inquiry.question)
        )
        step = await write_answer(self.model, prompt, hits, self.inquiry, [tool_for(None)])
        if isinstance(step, FinalReply):
            return step
        new = [search for search in await self._searches_called(step) if search not in searches]
        return new or await self._final_reply(hits)

    async def act(self, done: Sequence[AgentStep], may_act: bool) -> AgentStep | FinalReply:
        step = await (self._next_step(done, may_act) if done else self._first_step())
        if isinstance(step, FinalReply) and step.status == "not_found":
            return tool_use.unanswered(done, self.inquiry) or step
        return step

    async def _first_step(self) -> AgentStep | FinalReply:
        parsed, files = await self._parsed(), await self._files()
        if parsed.chat >= SURE and not tool_use.may_need_a_tool(self.inquiry):
            return await self.small_talk()
        if await self._first_search_is_enough(parsed):
            return AgentStep([parsed.search])
        said = await self.model.say(self._react_prompt(files, may_chat=True), self._tools(files), streamed=False)
        if said.tool_calls:
            step = await in_document_thread(tool_use.step_of, said, [], self.inquiry, parsed, files)
            is_idle = files and not any(map(tool_use.runs, step.actions))
            return replace(step, actions=[*step.actions, parsed.search]) if is_idle else step
        if parsed.chat < NEVER_CHAT:
            return AgentStep([parsed.search])
        if parsed.chat >= SURE and parsed.chat_intent == "contents":
            return await self.small_talk()
        return await self._chat(said.text, parsed, files)

    async def _next_step(self, done: Sequence[AgentStep], may_act: bool) -> AgentStep | FinalReply:
        parsed, files = await self._parsed(), await self._files()
        found = await in_document_thread(tool_use.hits_by_action, done, self.inquiry)
        hits = [hit for new in found for hit in new]
        if not may_act:
            return await self._final_reply(hits)
        prompt = self._react_prompt(files, may_chat=False)[:-1] + rendering.turn_so_far(
            self.inquiry.question, done, found
        )
        said = await write_answer(self.model, prompt, hits, self.inquiry, self._tools(files))
        if isinstance(said, AIMessage):
            step = await in_document_thread(tool_use.step_of, said, done, self.inquiry, parsed, files)
            return await self._final_reply(hits) if tool_use.is_all_repeats(step) else step
        if said.status != "not_found" or tool_use.has_failure(done):
            return said
        # The model is told to try both languages before it gives up, and code makes sure.
        tried = [action for step in done for action in step.actions if isinstance(action, Search)]
        languages = {search.language for search in tried}
        if None not in languages and {file.language for file in files} - languages:
            return AgentStep([replace(tried[0], language=None) if tried else parsed.search])
        return said

    async def _final_reply(self, hits: Sequence[Hit]) -> FinalReply:
        if not hits:
            return not_found(self.inquiry.language)
        asked = rendering.with_question(hits, self.inquiry.question)
        written = await write_answer(self.model, self._answer_prompt(prompts.WRITE, asked=asked), hits, self.inquiry)
        assert isinstance(written, FinalReply)
        return written

    def _tools(self, files: Sequence[File]) -> list[ToolSchema]:
        return [*self.inquiry.tools, *([tool_for("ko"), tool_for("en")] if files else [])]

    async def _first_search_is_enough(self, parsed: ParsedQuestion) -> bool:
        """Tell whether the user's own words find a decisive match. A comparison needs a search for each subject."""
        if parsed.chat >= LIKELY or parsed.intents["compare"] >= LIKELY:
            return False
        return _is_decisive([parsed.search], await in_document_thread(first_hits, self.inquiry, parsed))

    async def _chat(self, reply: str, parsed: ParsedQuestion, files: Sequence[File]) -> FinalReply:
        """Return the model's small talk if it is safe to show, or else a template.

        It is not safe if it answers a remark, or has a figure or a link that the owner didn't give.
        """
        text = without_markers(reply)
        given = f"{self.inquiry.persona}\n{rendering.file_list(files)}"
        may_speak = text and prompts.NOT_FOUND not in text and parsed.chat_intent != "remark"
        # Where tools can act, "Done, it's booked" would be believed, and here none has run.
        may_speak = may_speak and not tool_use.has_owners_tools(self.inquiry)
        if may_speak and not await in_document_thread(unsupported, text, given):
            return FinalReply(text, "chat")
        return await in_document_thread(small_talk_reply, self.inquiry, parsed)

    async def _searches_called(self, step: AIMessage) -> list[Search]:
        return (await self._parsed()).limited(searches_called(step, await self._files()))

    async def _parsed(self) -> ParsedQuestion:
        return await in_document_thread(self._parse)

    async def _files(self) -> list[File]:
        return await in_document_thread(self._list_files)

    def _react_prompt(self, files: Sequence[File], *, may_chat: bool) -> list[BaseMessage]:
        """Small talk is possible only at the first step. After that, a sentence with no citation is dropped."""
        parts = [prompts.REACT]
        if self.inquiry.tools:
            parts.append(prompts.TOOLS)
        if may_chat:
            parts.append(prompts.REACT_SMALL_TALK)
        return self._answer_prompt("\n".join(parts), files)

    def _answer_prompt(self, task: str, files: Sequence[File] = (), *, asked: str = "") -> list[BaseMessage]:
        given = self.inquiry.instructions
        style = prompts.STYLE.format(instructions=given) if given else prompts.DEFAULT_STYLE
        return self._prompt(f"{task}\n\n{style}", files, asked=asked)

    def _prompt(
        self, task: str, files: Sequence[File] = (), *, for_user: bool = True, asked: str = ""
    ) -> list[BaseMessage]:
        inquiry, system = self.inquiry, [task, rendering.file_list(files)] if files else [task]
        if for_user:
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
