"""Replies that are not about dishes: the restaurant's facts, what the waiter remembers, and small talk."""

from .. import words
from ..menu.queries.facts import facts_of
from ..reasoning.waiter import commands as c
from ..reasoning.waiter.context import TurnContext
from ..reasoning.waiter.needs import recalled
from ..reasoning.waiter.replies.draft import Draft
from ..reasoning.waiter.replies.labels import choice
from ..reasoning.waiter.replies.templates import paragraph, sentence
from .dispatch import tool


@tool.register
def ask_fact(command: c.AskFact, turn: TurnContext) -> Draft:
    say, topic = turn.say, command.topic
    fact = facts_of(turn.catalog.menu).get(topic)
    if not fact:
        return Draft(status="not_found", text=say("no_fact"), question=say("ask_more"))
    titles, text = words.load("waiter_replies")["titles"], fact.get(say.language) or next(iter(fact.values()))
    title = titles.get("note" if topic.startswith("note ") else topic, {}).get(say.language) or topic.replace("_", " ")
    # No full stop after a password.
    text = text + "\n" if topic == "wifi" else sentence(text)
    return Draft(text=say("fact", topic=title[:1].upper() + title[1:], fact=text), question=say("ask_more"))


@tool.register
def recall(command: c.Recall, turn: TurnContext) -> Draft:
    return Draft(text=recalled(turn.say, turn.needs), question=turn.say("ask_more"))


@tool.register
def chat(command: c.Chat, turn: TurnContext) -> Draft:
    say, about = turn.say, command.about
    if about == "needs":
        return Draft(question=say("ask_else" if turn.order.lines else "ask_wish"), choices=(choice(turn, c.Find()),))
    text = paragraph(say(about), say("if_unwell") if about in ("off_topic", "discomfort") else "")
    choices = [] if turn.order.lines else [choice(turn, c.Find()), choice(turn, c.ListSections())]
    if about == "hello" and turn.service.table:
        # "Excuse me" and 저기요 may be meant for the staff, but they also begin many requests that need no call.
        text = paragraph(text, say("offer_to_call"))
        choices.append(choice(turn, c.CallStaff()))
    return Draft(
        status="off_topic" if about == "off_topic" else "chat",
        text=text,
        question=say("ask_wish" if about in ("hello", "off_topic") or not turn.history else "ask_more"),
        choices=tuple(choices),
        open_to_wording=say(about) if about == "small_talk" and not turn.service.table else "",
    )
