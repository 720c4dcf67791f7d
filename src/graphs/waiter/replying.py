"""Ending a turn. Whatever else it says, a reply confirms each change to what we remember, and carries the order."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage

from ...menu.queries.mentions import dishes_named
from ...reasoning.waiter.commands import Choice, Command
from ...reasoning.waiter.context import Service, TurnContext
from ...reasoning.waiter.needs import acknowledged
from ...reasoning.waiter.replies.cards import cards, chips
from ...reasoning.waiter.replies.draft import Draft
from ...reasoning.waiter.replies.labels import label_of
from ...reasoning.waiter.replies.order_card import order_card, ticket_card
from ...reasoning.waiter.replies.templates import paragraph
from ...reasoning.waiter.understanding.intents import no_menu
from ..shared.state import Heard, Status, Update
from ..shared.turn import reply
from .service import announced
from .state import State, update
from .turn import context_on, last_order, unanswered


def reply_from(state: State, turn: TurnContext, draft: Draft) -> Update:
    say, before = turn.say, turn
    turn = replace(turn, order=draft.order or turn.order, choices=draft.choices)
    if draft.order != before.order:
        turn = replace(turn, this_turn=turn.this_turn.model_copy(update={"avoids": ()}))
    names = turn.catalog.menu.facts.get("name", {})
    name = names.get(say.language) or next(iter(names.values()), None)
    is_first = not any(isinstance(message, AIMessage) for message in state.messages)
    welcome = say("welcome_to", name=name) if name else say("welcome")
    greeting = welcome if is_first else ""
    question = "" if draft.status == "chat" and draft.text.endswith("?") else draft.question
    numbered = (
        "".join(f"\n{number}. {choice.label}" for number, choice in enumerate(draft.choices, 1)) if draft.asks else ""
    )
    text = (
        paragraph(greeting, *acknowledged(say, state.change, turn.needs, state.question), draft.text, question)
        + numbered
    )
    text = "\n\n".join(filter(None, [draft.translated, text]))
    # A description or a bill names dishes too.
    named = [*turn.entries(draft.named), *dishes_named(turn.catalog, text)]
    details = {"dishes": cards(turn, turn.entries(draft.offered), named), "order": order_card(turn)}
    return (
        update(order=turn.order, is_answering=draft.asks)
        | announced(state, turn)
        | _reply(state, before, draft.status, text, draft.choices, details)
    )


def reply_without_menu(
    state: State, status: Status, text: str, choices: Sequence[Choice] = (), service: Service | None = None
) -> Update:
    turn, order = context_on(no_menu(), state, Service()), last_order(state)
    if order["state"] == "confirming":
        order["state"] = "open"
    if service and service.tickets:
        order |= {"table": service.table, "sent": [ticket_card(ticket, state.language) for ticket in service.tickets]}
    noted = list(acknowledged(turn.say, state.change, turn.needs, state.question))
    text = paragraph(text, *noted) if status == "emergency" else paragraph(*noted, text)
    return update(is_answering=False) | _reply(state, turn, status, text, choices, {"order": order})


def _reply(
    state: State, turn: TurnContext, status: Status, text: str, choices: Sequence[Choice], details: dict[str, Any]
) -> Update:
    taken_back = state.change.taken_back
    removed = [*taken_back.allergies, *taken_back.diets, *taken_back.avoids]
    ending = reply(
        {"language": state.language, "usage": state.usage},
        text.replace("\n ", "\n").replace("\n\n\n", "\n").strip(),
        status,
        heard=_how_heard(state, status),
        guest={"chips": chips(turn)} | ({"removed": removed} if removed else {}),
        choices=[
            {"label": choice.label, "commands": [_as_sent(command) for command in choice.commands]}
            for choice in choices
        ],
        **details,
    )
    if state.tapped and not _has_its_label(state):
        # So that the transcript, and a model, can tell what the reply is to.
        id_ = str(uuid.uuid4())
        picked = next((choice.label for choice in state.choices if choice.commands == state.tapped), None)
        ending["messages"].insert(0, HumanMessage(picked or label_of(turn, state.tapped), id=id_))
        ending |= update(heard=id_) | (update(understood=id_) if state.understood == state.heard else {})
    return ending | update(choices=tuple(choices))


def _how_heard(state: State, status: Status) -> Heard:
    if state.tapped or state.plan.is_chosen:
        return "choice"
    return "not_understood" if status == "clarify" and not state.plan.commands else "words"


def _has_its_label(state: State) -> bool:
    labels = {choice.label for choice in state.choices}
    return any(message.text in labels for message in unanswered(state)[-1:])


def _as_sent(command: Command) -> dict[str, Any]:
    return {"kind": command.kind, **command.model_dump(mode="json", exclude_defaults=True)}
