"""Understanding a guest with a chat model: one call that fills in commands. The tools check all that they name."""

import asyncio
from collections import defaultdict
from typing import Annotated, Literal

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ....menu.order import sizes_of
from ....menu.queries.catalog import MenuEntry
from ....menu.queries.facts import facts_of
from ....menu.queries.filtering import DishFilter, suggest_dishes
from ....search.threads import in_embedder_thread
from ...history import within_budget
from ...model import ChatModel
from .. import commands as c
from ..context import TurnContext
from ..needs import FIELDS
from ..replies.labels import serving_text
from . import prompts
from .answers import by_meaning, is_risky
from .intents import LONGEST_PARSED
from .message import ParsedMessage
from .unexplained_foods import allergens_among, explains_its_foods

MOST_DISHES_SHOWN = 200
MOST_SHORTLISTED = 40
LONGEST_NAME = 80
LONGEST_UNREAD = 8000


class Choose(BaseModel):
    kind: Literal["choose"]
    number: int


class GuestRequest(BaseModel):
    commands: Annotated[list[c.AnyCommand | Choose], Field(max_length=c.MOST_COMMANDS)]


async def understand(turn: TurnContext, model: ChatModel) -> c.Plan:
    request = await model.decide(GuestRequest, await asyncio.to_thread(_prompt, turn))
    return await in_embedder_thread(_checked, request, turn)


def _checked(request: GuestRequest, turn: TurnContext) -> c.Plan:
    """A model may not send an order or make the waiter less careful. The guest gets a button for that."""
    said = ParsedMessage(turn.catalog, turn.message[:LONGEST_PARSED])
    commands: list[c.Command] = []
    to_confirm: list[c.Commands] = []
    chosen = None
    for command in request.commands:
        if isinstance(command, Choose):
            if chosen or not (turn.is_answering and 0 < command.number <= len(turn.choices)):
                continue
            choice = turn.choices[command.number - 1]
            if c.confirmation_in([choice]):
                commands.append(c.Send())
            elif is_risky(choice, turn.choices) and by_meaning(said, turn) != choice:
                to_confirm.append(choice.commands)
            else:
                commands, chosen = [*commands, *choice.commands], choice
        elif isinstance(command, c.WithdrawNeed):
            if command.item in getattr(turn.needs, FIELDS[command.need]):
                to_confirm.append((command,))
            commands.append(c.Chat(about="agree"))
        elif isinstance(command, c.Forget):
            to_confirm.append((command,))
        else:
            commands.append(_unconfirmed(command, turn) if isinstance(command, c.Add | c.Replace) else command)
    plan = c.Plan(commands=tuple(commands), interpretations=tuple(to_confirm), is_chosen=chosen is not None)
    unexplained = () if explains_its_foods(plan) else allergens_among(said.foods, turn)
    return plan.model_copy(update={"unexplained": unexplained})


def _unconfirmed(change: c.Add | c.Replace, turn: TurnContext) -> c.Add | c.Replace:
    """A dish that the guest confirmed for someone else stays so only while no more than its options change."""
    line, item = turn.order.line(change.line) if isinstance(change, c.Replace) else None, change.item
    is_same = line and turn.entries([item.dish]) == turn.entries([line.dish]) and item.diner == line.diner
    despite = line.despite if line and is_same and item.quantity <= line.quantity else ()
    return change.model_copy(update={"item": c.Item.like(item, despite=despite)})


def _prompt(turn: TurnContext) -> list[BaseMessage]:
    known = [*turn.remembered.allergies, *turn.remembered.avoids, *turn.remembered.diets]
    unread = "\n".join(f"> {' '.join(message.split())}" for message in turn.unread)[-LONGEST_UNREAD:]
    lines = "\n".join(
        f"{line.id}: {serving_text(turn, line)}" for line in sorted(turn.order.lines, key=lambda line: line.id)
    )
    sent = [serving_text(turn, line) for line in turn.service.sent_lines]
    parts = [
        prompts.UNDERSTAND,
        _menu(turn),
        prompts.KNOWN.format(needs=", ".join(known)) if known else "",
        prompts.ORDER.format(lines=lines) if lines else "" if sent else prompts.NO_ORDER,
        prompts.SENT.format(lines="\n".join(sent)) if sent else "",
    ]
    return [
        SystemMessage("\n\n".join(part.strip() for part in parts if part)),
        *within_budget(turn.history[-4:]),
        *([HumanMessage(prompts.UNREAD.format(messages=unread))] if unread else []),
        HumanMessage(turn.message),
    ]


def _menu(turn: TurnContext) -> str:
    catalog = turn.catalog
    is_whole = len(catalog.entries) <= MOST_DISHES_SHOWN
    sections: dict[str, list[str]] = defaultdict(list)
    for entry in catalog.entries if is_whole else _shortlist(turn):
        sections[entry.dish.category].append(_listed(entry))
    for category in list(dict.fromkeys(dish.category for dish in catalog.menu.dishes))[:MOST_SHORTLISTED]:
        sections.setdefault(category, [])
    facts = list(facts_of(catalog.menu).items())[:MOST_SHORTLISTED]
    return prompts.MENU.format(
        topics="\n".join(
            f"- {topic}: {' '.join(next(iter(fact.values()), '').split())[:LONGEST_NAME]}" for topic, fact in facts
        )
        or "none",
        heading=prompts.WHOLE_MENU if is_whole else prompts.PART_OF_MENU,
        dishes="\n".join(f"[{name[:LONGEST_NAME] or '-'}] {' | '.join(names)}" for name, names in sections.items()),
    )


def _listed(entry: MenuEntry) -> str:
    """Under its name in each of our languages, either of which will do."""
    names = " = ".join(
        name[: 2 * LONGEST_NAME] for name in dict.fromkeys([entry.key, entry.name("en"), entry.name("ko")])
    )
    sizes = ", ".join(filter(None, sizes_of(entry.dish)))
    variants = f" <{', '.join(entry.variants)}>" if entry.variants else ""
    return (
        names
        + (f" ({sizes})" if sizes else "")
        + variants
        + "".join(f" +{add_on.name}" for add_on in entry.dish.add_ons)
    )


def _shortlist(turn: TurnContext) -> list[MenuEntry]:
    foods = ParsedMessage(turn.catalog, turn.message[:LONGEST_PARSED]).foods
    dish_filter = DishFilter(terms=tuple(term for food in foods for term in food.terms)[:8], count=MOST_SHORTLISTED)
    named = [entry for food in foods for entry in food.entries[:8]]
    ordered = turn.entries([line.dish for line in turn.order.lines])
    likely = suggest_dishes(turn.catalog, dish_filter, turn.guest).entries
    return list(dict.fromkeys([*named, *turn.subjects, *ordered, *likely]))[: max(MOST_SHORTLISTED, len(named))]
