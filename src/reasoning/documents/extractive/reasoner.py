"""The document graphs' decisions, made with no model."""

from collections.abc import Sequence

from .... import words
from ....search.lookup import Search
from ....search.results import Hit
from ....search.threads import in_document_thread
from .. import welcome
from ..parsing import LIKELY, SURE, ParsedQuestion, first_hits, parse_question
from ..protocol import AgentStep, FinalReply, Inquiry
from ..replies import not_found
from .confidence import is_close
from .passage_reply import passage_reply
from .rewriting import rewritten


class ExtractiveReasoner:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry

    async def route(self) -> list[Search]:
        return await in_document_thread(self._route)

    async def small_talk(self) -> FinalReply:
        return await in_document_thread(lambda: small_talk_reply(self.inquiry, parse_question(self.inquiry)))

    async def plan(self) -> list[Search] | FinalReply:
        return await self.route() or await self.small_talk()

    async def relevant(self, searches: Sequence[Search], hits: Sequence[Hit]) -> list[Hit]:
        return list(hits) if await in_document_thread(is_close, self.inquiry, searches[0], hits) else []

    async def rewrite(self, tried: Sequence[Search], hits: Sequence[Hit]) -> Search | None:
        return await in_document_thread(rewritten, tried, hits)

    async def write(self, searches: Sequence[Search], hits: Sequence[Hit]) -> FinalReply:
        if not hits:
            return not_found(self.inquiry.language)
        return await in_document_thread(passage_reply, self.inquiry, searches[0], hits)

    async def act(self, done: Sequence[AgentStep], may_act: bool) -> AgentStep | FinalReply:
        """Search both languages once, then reply.

        With no model, nothing can translate or fill in a tool's arguments.
        """
        if not done:
            planned = await self.plan()
            return planned if isinstance(planned, FinalReply) else AgentStep(planned)
        searches = [action for action in done[0].actions if isinstance(action, Search)]
        return await self.write(searches, await self.relevant(searches, done[0].results[0].hits))

    def _route(self) -> list[Search]:
        parsed = parse_question(self.inquiry)
        if parsed.chat >= SURE:
            return []
        if parsed.chat >= LIKELY and not is_close(self.inquiry, parsed.search, first_hits(self.inquiry, parsed)):
            return []
        return [parsed.search]


def small_talk_reply(inquiry: Inquiry, parsed: ParsedQuestion) -> FinalReply:
    collection, language, intent = inquiry.collection, inquiry.language, parsed.chat_intent
    if intent == "contents":
        return FinalReply(welcome.contents(collection, language), "chat")
    phrases = words.load("answers")
    lines = [phrases[intent][language]]
    if intent in ("greeting", "about_you") and collection.files():
        lines[0] += f" {welcome.coverage(collection, language)}"
        if examples := welcome.example_questions(collection, language):
            lines += [phrases["examples"][language], *(f"- {question}" for question in examples)]
    return FinalReply("\n".join(lines), "chat")
