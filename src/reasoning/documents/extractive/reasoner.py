"""The document graphs' decisions, made with no model."""

from collections.abc import Sequence

from .... import words
from ....search.lookup import Search
from ....search.results import Hit
from ....search.threads import in_document_thread
from .. import welcome
from ..protocol import Inquiry, Step, Written
from ..replies import not_found
from ..request import LIKELY, SURE, Request, first_hits, request_of
from .judging import is_close
from .rewriting import rewritten
from .showing import shown


class ExtractiveReasoner:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry

    async def route(self) -> list[Search]:
        return await in_document_thread(self._route)

    async def small_talk(self) -> Written:
        return await in_document_thread(lambda: small_talk_reply(self.inquiry, request_of(self.inquiry)))

    async def plan(self) -> list[Search] | Written:
        return await self.route() or await self.small_talk()

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        return list(hits) if await in_document_thread(is_close, self.inquiry, searches[0], hits) else []

    async def rewrite(self, tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
        return await in_document_thread(rewritten, tried, hits)

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> Written:
        if not hits:
            return not_found(self.inquiry.language)
        return await in_document_thread(shown, self.inquiry, searches[0], hits)

    async def act(self, done: Sequence[Step], may_act: bool) -> Step | Written:
        """Nothing here can translate a query or fill in a tool's arguments, so it is one search of both languages."""
        if not done:
            planned = await self.plan()
            return planned if isinstance(planned, Written) else Step(planned)
        searches = [action for action in done[0].actions if isinstance(action, Search)]
        return await self.write(searches, await self.relevant(searches, done[0].results[0].hits))

    def _route(self) -> list[Search]:
        request = request_of(self.inquiry)
        if request.chat >= SURE:
            return []
        if request.chat >= LIKELY and not is_close(self.inquiry, request.search, first_hits(self.inquiry, request)):
            return []
        return [request.search]


def small_talk_reply(inquiry: Inquiry, request: Request) -> Written:
    collection, language, intent = inquiry.collection, inquiry.language, request.chat_intent
    if intent == "contents":
        return Written(welcome.contents(collection, language), "chat")
    phrases = words.load("answers")
    lines = [phrases[intent][language]]
    if intent in ("greeting", "about_you") and collection.files():
        lines[0] += f" {welcome.coverage(collection, language)}"
        if examples := welcome.example_questions(collection, language):
            lines += [phrases["examples"][language], *(f"- {question}" for question in examples)]
    return Written("\n".join(lines), "chat")
