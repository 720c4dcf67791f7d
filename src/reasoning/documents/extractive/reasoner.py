"""The document graphs' decisions, made with no model."""

from collections.abc import Sequence
from dataclasses import replace

from ....language import other_language
from ....search.query import shortened
from ....search.results import Hit
from ....search.threads import in_document_thread
from ..protocol import Inquiry, Search, Searched, SearchTools, Written
from ..replies import not_found
from .evidence import weigh
from .followups import standalone
from .quoting import quoted
from .rewriting import rewritten
from .small_talk import is_small_talk, small_talk_reply


class ExtractiveReasoner:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = replace(inquiry, question=shortened(inquiry.question))

    async def route(self) -> str | None:
        return await in_document_thread(lambda: None if is_small_talk(self.inquiry) else standalone(self.inquiry))

    async def small_talk(self) -> Written:
        return await in_document_thread(small_talk_reply, self.inquiry)

    async def plan(self, tools: SearchTools) -> Search | Written:
        query = await self.route()
        return Search(query) if query else await self.small_talk()

    async def relevant(self, query: str, hits: Sequence[Hit]) -> list[Hit]:
        evidence = await in_document_thread(weigh, self.inquiry, query, hits)
        if not evidence.is_enough:
            return []
        return [hit for hit in hits if any(quote.hit is hit for quote in evidence.quotes)]

    async def rewrite(self, tried: Sequence[str], hits: Sequence[Hit]) -> str | None:
        return await in_document_thread(rewritten, self.inquiry, tried, hits)

    async def write(self, query: str, hits: Sequence[Hit]) -> Written:
        evidence = await in_document_thread(weigh, self.inquiry, query, hits)
        if not evidence.is_enough:
            return not_found(self.inquiry.language)
        return quoted(evidence, query, self.inquiry.language)

    async def act(self, done: Sequence[Searched], tools: SearchTools) -> list[Search] | Written:
        """Search the question's language, and the other one too unless that gave a sure answer."""
        query = done[0].search.query if done else await self.route()
        if not query:
            return await self.small_talk()
        hits = sorted((hit for searched in done for hit in searched.hits), key=lambda hit: -hit["score"])
        del hits[self.inquiry.top_k :]
        tried = {searched.search.language for searched in done}
        for language in (self.inquiry.language, other_language(self.inquiry.language)):
            if language in tools and language not in tried and not await self._is_sure(query, hits):
                return [Search(query, language)]
        return await self.write(query, hits)

    async def _is_sure(self, query: str, hits: Sequence[Hit]) -> bool:
        return bool(hits) and (await in_document_thread(weigh, self.inquiry, query, hits)).is_sure
