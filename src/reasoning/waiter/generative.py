"""Understanding and wording by a chat model. Code checks all that it names."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from ...menu.allergens import with_findings
from ...menu.queries.catalog import Entry
from ...menu.queries.choosing import choose
from ..history import within_budget
from ..model import ChatModel
from . import prompts
from .checking import may_be_said
from .extractive import request_in, topics_in
from .figures import MOST_OF_A_DISH
from .protocol import ABOUT_DISHES, Draft, Intent, Item, Request, Understood, Visit
from .reading import LISTED, MOST_MENTIONS, Reading
from .references import MOST_MEANT
from .wishes import following

MOST_DISHES_SHOWN = 200
MOST_SHORTLISTED = 40
LONGEST_NAME = 80
LONGEST_UNREAD = 8000


class Named(BaseModel):
    name: str
    quantity: int


class Need(BaseModel):
    kind: Literal["allergy", "avoid", "diet"]
    food: str


class GuestRequest(BaseModel):
    """Few and short fields, since the guest waits for every token."""

    intent: Intent
    dishes: list[Named]
    keywords: str
    needs: list[Need]


@dataclass(frozen=True)
class GenerativeReasoner:
    visit: Visit
    model: ChatModel

    async def understand(self) -> Understood:
        plain = await asyncio.to_thread(request_in, self.visit)
        prompt = await asyncio.to_thread(self._understanding_prompt, plain)
        form = await self.model.decide(GuestRequest, prompt)
        return await asyncio.to_thread(self._understood, form, plain)

    async def word(self, draft: Draft) -> str:
        visit = self.visit
        offered = [visit.catalog.by_key[key] for key in draft.subjects if key in visit.catalog.by_key]
        facts = (
            f"- {e.name(visit.language)}: {' / '.join(e.description(visit.language).splitlines())[:240]}"
            for e in offered
        )
        parts = [
            prompts.WORD,
            prompts.PERSONA.format(persona=visit.persona) if visit.persona else "",
            prompts.PITCH.format(dishes="\n".join(fact.rstrip(": ") for fact in facts)) if offered else prompts.CHAT,
            prompts.IN_LANGUAGE[visit.language],
        ]
        text = await self.model.draft([SystemMessage(_joined(parts)), HumanMessage(visit.message)])
        text = text.replace("**", "")  # Models like to set names in bold.
        return text if await asyncio.to_thread(may_be_said, visit, text, offered) else draft.lead

    def _understanding_prompt(self, plain: Request) -> list[BaseMessage]:
        visit = self.visit
        known = [*visit.remembered.allergies, *visit.remembered.avoids, *visit.remembered.diets]
        unread = "\n".join(f"> {' '.join(message.split())}" for message in visit.unread)[-LONGEST_UNREAD:]
        order = ", ".join(f"{item.quantity} x {item.keys[0]}" for item in visit.order[:MOST_MENTIONS])
        parts = [
            prompts.UNDERSTAND,
            self._menu(plain),
            prompts.KNOWN.format(needs=", ".join(known)) if known else "",
            prompts.ORDER.format(order=order) if order else "",
        ]
        return [
            SystemMessage(_joined(parts)),
            *within_budget(visit.history[-4:]),
            *([HumanMessage(prompts.UNREAD.format(messages=unread))] if unread else []),
            HumanMessage(visit.message),
        ]

    def _menu(self, plain: Request) -> str:
        catalog, language = self.visit.catalog, self.visit.language
        is_whole = len(catalog.entries) <= MOST_DISHES_SHOWN
        sections: dict[str, list[str]] = defaultdict(list)
        for entry in catalog.entries if is_whole else self._shortlist(plain):
            sections[entry.category(language)].append(entry.name(language)[:LONGEST_NAME])
        for entry in {entry.dish.category: entry for entry in catalog.entries}.values():
            if len(sections) < MOST_SHORTLISTED:
                sections.setdefault(entry.category(language), [])
        return prompts.MENU.format(
            topics=", ".join(list(catalog.menu.facts)[:MOST_SHORTLISTED]) or "none",
            heading=prompts.WHOLE_MENU if is_whole else prompts.PART_OF_MENU,
            dishes="\n".join(f"[{name[:LONGEST_NAME] or '-'}] {' | '.join(names)}" for name, names in sections.items()),
        )

    def _shortlist(self, plain: Request) -> list[Entry]:
        catalog = self.visit.catalog
        named = [catalog.by_key[key] for item in plain.items for key in item.keys if key in catalog.by_key]
        wish = Reading(catalog, self.visit.rest).wish().model_copy(update={"count": MOST_SHORTLISTED})
        likely = choose(catalog, wish, self.visit.guest).entries
        return list(dict.fromkeys([*named, *self.visit.subjects, *likely]))[:MOST_SHORTLISTED]

    def _understood(self, form: GuestRequest, plain: Request) -> Understood:
        visit = self.visit

        def found(kind: str) -> list[str]:
            return [need.food[:LONGEST_NAME] for need in form.needs if need.kind == kind and need.food != "unknown"]

        text = "\n".join([*visit.unread, visit.message])[-2 * LONGEST_UNREAD :]
        needs = with_findings(visit.remembered, found("allergy"), found("avoid"), found("diet"), text)
        unnamed = any(need.kind == "allergy" and need.food == "unknown" for need in form.needs)
        return Understood(self._request(form, plain), needs - visit.remembered, unnamed)

    def _request(self, form: GuestRequest, plain: Request) -> Request:
        catalog = self.visit.catalog
        keywords = Reading(catalog, form.keywords[:200])
        items = [self._item(named) for named in form.dishes[:MOST_MENTIONS]]
        known = tuple(item for item in items if item.keys)
        if form.intent == "recommend":
            return self._recommendation(keywords, known, plain)
        if form.intent == "avoid":
            return Request(intent="avoid", wish=keywords.wish())
        if form.intent in ABOUT_DISHES:
            if not known and (plain.items or not items):
                # The tables may know a name that the model dropped, or see that a kind of dish is meant.
                return plain if plain.intent in ("recommend", *ABOUT_DISHES) else Request(intent=form.intent)
            if not known:
                wish = Reading(catalog, form.dishes[0].name[:LONGEST_NAME]).wish()
                return Request(
                    intent="recommend", wish=wish.model_copy(update={"count": LISTED}), unknown_dish=not wish.terms
                )
            foods, aspects = keywords.asked(keywords.mentions) if form.intent in ("check", "describe") else ((), ())
            return Request(
                intent=form.intent,
                items=known,
                unknown_dish=len(known) < len(items),
                foods=foods,
                aspects=aspects,
                topics=plain.topics,
            )
        if form.intent == "restaurant":
            listed = [topic for topic in catalog.menu.facts if topic in form.keywords.casefold()]
            return Request(intent="restaurant", topics=tuple(listed) or topics_in(self.visit, keywords) or plain.topics)
        # An allergy is never off topic, and a dish that the guest named always gets its warnings.
        if form.intent in ("off_topic", "tell") and (plain.items or self.visit.declared):
            return plain if plain.items else Request(intent="tell")
        return Request(intent=form.intent)

    def _recommendation(self, keywords: Reading, picks: tuple[Item, ...], plain: Request) -> Request:
        wish = keywords.wish()
        if keywords.says("more", "cheaper"):
            wish = following(self.visit, keywords, wish)
        # A budget in the guest's own digits counts before the model's copy of it.
        is_sure = not wish.is_by_price or any(map(str.isdigit, self.visit.message))
        fields = {"among", "count", *(("at_least", "at_most", "order") if is_sure else ())}
        own = plain.wish.model_dump(include=fields, exclude_defaults=True)
        keys = tuple(key for item in picks for key in item.keys)
        wish = wish.model_copy(update={**own, "picks": (*plain.wish.picks, *keys)})
        return Request(
            intent="recommend", items=plain.items if plain.wish.picks else (), wish=wish, topics=plain.topics
        )

    def _item(self, named: Named) -> Item:
        """No keys, unless the whole of what the model wrote is one dish on the menu."""
        said = Reading(self.visit.catalog, named.name[: 2 * LONGEST_NAME])
        mentions = [m for m in said.mentions if m.entries and (m.exact or not said.strangers)]
        if not mentions or len(mentions[0].entries) > MOST_MEANT or sum(m.exact for m in mentions) > 1:
            return Item(keys=())
        item = said.item(mentions[0])
        others = [term for mention in said.mentions if mention is not mentions[0] for term in mention.terms]
        quantity = min(max(named.quantity, 1), MOST_OF_A_DISH)
        return Item(keys=item.keys, quantity=quantity, size=(*item.size, *others))


def _joined(parts: list[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part)
