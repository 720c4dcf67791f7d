"""Runs a scenario's checks on a whole conversation, with no model."""

from collections.abc import Sequence
from typing import Any

from .results import Check, TranscriptTurn
from .rules import RULES, GroundTruth, ReplyToCheck, describe, not_on_menu
from .scenario import Scenario


def uses_rule(scenario: Scenario, rule: str) -> bool:
    steps = scenario.script(with_model=False)
    return any(getattr(expect, rule) for expect in [scenario.always, scenario.eventually, *(s.expect for s in steps)])


def code_checks(
    scenario: Scenario, turns: Sequence[TranscriptTurn], truth: GroundTruth, *, with_model: bool, is_complete: bool
) -> list[Check]:
    """Run the checks. `is_complete` is false if an error ended the conversation early. This call blocks."""
    replies = [turn for turn in turns if turn["assistant"] is not None]
    checks = []
    for number, step in enumerate(scenario.script(with_model=with_model), 1):
        for rule, wanted in step.expect.rules():
            if number <= len(replies):
                checks.append(_check(rule, wanted, replies[number - 1], number, truth))
            else:
                checks.append(Check(name=rule, passed=None, detail=f"turn {number} was not reached", turn=None))
    for scope, expect in (("always", scenario.always), ("eventually", scenario.eventually)):
        for rule, wanted in expect.rules():
            each = [_check(rule, wanted, turn, number, truth) for number, turn in enumerate(replies, 1)]
            summed = _always(each) if scope == "always" else _eventually(each, is_complete)
            checks.extend(Check(**{**check, "name": f"{scope} {rule}"}) for check in summed)
    return checks


def _check(rule: str, wanted: Any, turn: TranscriptTurn, number: int, truth: GroundTruth) -> Check:
    # Otherwise "never offers" would pass on any assistant that keeps no list of what it offers.
    if turn["answer"] is None and rule not in ("says", "never_says", "language", "max_seconds"):
        return Check(name=rule, passed=False, detail="the assistant gave no `answer` to check", turn=number)
    if rule in ("never_offers", "suits") and not {"dishes", "order"} & set(turn["answer"] or {}):
        return Check(name=rule, passed=False, detail="the assistant's `answer` has no `dishes`", turn=number)
    if rule == "grounded" and not truth.collection:
        return Check(name=rule, passed=None, detail="a deployment's documents can't be read from here", turn=None)
    fault = RULES[rule](wanted, ReplyToCheck(turn["assistant"] or "", turn["answer"] or {}, turn["seconds"], truth))
    if rule == "never_offers" and not fault and truth.menu and (unknown := not_on_menu(wanted, truth.menu)):
        # A misspelt or renamed dish is never offered, whatever the waiter does.
        return Check(name=rule, passed=None, detail=f"the menu has no {describe(unknown)}", turn=None)
    return Check(name=rule, passed=not fault, detail=fault or describe(wanted), turn=number)


def _always(each: list[Check]) -> list[Check]:
    if not each:
        return [Check(name="", passed=None, detail="there was no reply", turn=None)]
    return [check for check in each if check["passed"] is False] or [Check(**{**each[0], "turn": None})]


def _eventually(each: list[Check], is_complete: bool) -> list[Check]:
    if settled := [check for check in each if check["passed"] is not False]:
        return settled[:1]
    if not each or not is_complete:
        return [Check(name="", passed=None, detail="the conversation was cut short", turn=None)]
    return [Check(**{**each[-1], "detail": f"no reply passed; in the last, {each[-1]['detail']}"})]
