"""Which of the waiter's choices a typed answer picks."""

import re
from collections.abc import Sequence

from ....menu.allergens.message import GuestMessage
from ....menu.guest import ME
from ....menu.queries.vocabulary import vocabulary
from ....text.normalizing import folded
from ....text.phrases import key_of
from .. import commands as c
from ..context import TurnContext
from .clauses import SURE
from .cues import is_plainly, reply_to_confirmation
from .intents import intents_of
from .message import ParsedMessage


def by_label(text: str, choices: Sequence[c.Choice], *, or_number: bool = True) -> c.Choice | None:
    if or_number and (number := re.fullmatch(r"#?(\d{1,2})(?:[.)]|번(?:이?요)?)?", text)):
        return choices[int(number[1]) - 1] if 0 < int(number[1]) <= len(choices) else None
    key = key_of(text[:1000])
    return next((choice for choice in choices if key and key_of(choice.label) == key), None)


def by_confirming(text: str, choices: Sequence[c.Choice], asked_with: str) -> c.Commands:
    """The guest's answer to an order's confirmation, in plain words. `asked_with` is the message that led to it."""
    confirmation, said = c.confirmation_in(choices), reply_to_confirmation(text)
    if not (confirmation and said):
        return ()
    if "has_allergy" in said:
        return c.NoteNeed(need="allergy", item="unknown"), c.Send()
    if "hold" in said or said == {"no"}:
        return (c.Chat(about="agree"),)
    # "Send it" twice may be a client's retry, from a guest who has not seen the confirmation.
    is_a_repeat = key_of(text) == key_of(asked_with[:1000]) and not is_plainly("yes", folded(text))
    is_agreed = "send" in said and ("no" not in said or "no_allergy" in said) and not is_a_repeat
    return (confirmation,) if is_agreed else (c.Send(no_allergy="no_allergy" in said),)


def is_risky(choice: c.Choice, choices: Sequence[c.Choice]) -> bool:
    """Whether picking it makes the waiter less careful, or can't be undone."""
    dismisses_an_alarm = any(c.Emergency() in other.commands for other in choices if other != choice)
    withdraws = any(isinstance(command, c.WithdrawNeed | c.Forget) for command in choice.commands)
    return dismisses_an_alarm or withdraws or bool(c.confirmation_in([choice])) or bool(_needs_waived(choice))


def by_meaning(said: ParsedMessage, turn: TurnContext) -> c.Choice | None:
    """The choice that "yes", "the second" or "the large one" picks. A risky choice needs plain words. Blocks."""
    choices, scores = turn.choices, intents_of(said.masked)
    by_answer = {choice.answer: choice for choice in choices}
    for answer in ("yes", "no"):
        if is_plainly(answer, said.text):
            return by_answer.get(answer)
    if (yes := by_answer.get("yes")) and (waived := _needs_waived(yes)):
        return yes if scores["other_diner"] + scores["yes"] >= SURE and _is_someone_else(said, turn, waived) else None

    safe = [choice for choice in choices if not is_risky(choice, choices)]
    if not said.mentions and not said.quantities.unattached and max(scores["yes"], scores["no"]) >= SURE:
        answer = "yes" if scores["yes"] >= SURE else "no"
        return next((choice for choice in safe if choice.answer == answer), None)
    if len(safe) < len(choices) or len(choices) < 2:
        return None
    if picked := said.picks_by_position(choices):
        return picked[0]
    terms = {term for mention in said.mentions for term in mention.terms} | set(map(str, said.numbers.pieces.values()))
    if not terms and said.says("child"):
        terms = {"kids"}
    is_another_request = sum(scores[intent] for intent in ("price", "describe", "contains", "remove")) > 1 - SURE
    is_counted = any(count > 1 for count in said.numbers.counts.values()) and not said.numbers.pieces
    if not terms or len(said.foods) > 1 or is_another_request or is_counted:
        return None
    fitting = [choice for choice in choices if terms <= set(vocabulary().terms_in(folded(choice.label)))]
    return fitting[0] if len(fitting) == 1 else None


def _needs_waived(choice: c.Choice) -> set[str]:
    return {need for step in choice.commands if isinstance(step, c.Add | c.Replace) for need in step.item.despite}


def _is_someone_else(said: ParsedMessage, turn: TurnContext, needs: set[str]) -> bool:
    """Whether the message names one person, who is not known to have any of these needs."""
    line = GuestMessage(said.text)
    people = {line.person(at) for at in range(len(line.text) + 1)} - {None}
    holders = {person for item, person in turn.needs.whose if item in needs} or {ME}
    if holders & c.CHILDREN:
        holders |= c.CHILDREN
    if holders != {ME}:
        holders.add("companion")  # "For him" may well be the one with the allergy.
    return len(people) == 1 and people.isdisjoint({*holders, "everyone"})
