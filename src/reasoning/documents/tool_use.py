"""Decides which of a model's tool calls may run, and turns their results into passages that an answer can cite."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from langchain_core.messages import AIMessage, ToolCall

from ... import words
from ...search.lookup import Search
from ...search.results import File, Hit, hit_of
from . import prompts
from .claims import count_supported, unsupported
from .parsing import ParsedQuestion
from .protocol import Action, AgentStep, FinalReply, Inquiry, ToolUse
from .pruning import pruned
from .replies import ToolHit
from .searches import MOST_SEARCHES, TOOL_LANGUAGES, search_from

CALCULATOR = "calculator"
MOST_CALLS = 8
"""The limit for one step."""
LONGEST_ARGUMENT = 200
"""A longer argument is left out of a citation's heading."""


def may_need_a_tool(inquiry: Inquiry) -> bool:
    """Tell whether a tool might help. With the owner's tools it always might: "Roll a die" looks like small talk."""
    return has_owners_tools(inquiry) or bool(inquiry.tools and any(map(str.isdecimal, inquiry.question)))


def has_owners_tools(inquiry: Inquiry) -> bool:
    return bool(_descriptions(inquiry).keys() - {CALCULATOR})


def step_of(
    said: AIMessage, done: Sequence[AgentStep], inquiry: Inquiry, parsed: ParsedQuestion, files: Sequence[File]
) -> AgentStep:
    """Make an action for each of the model's calls, in order. One that must not run gets a refusal. This blocks."""
    earlier = [action for step in done for action in step.actions]
    known = _trusted_text(inquiry, [hit for hits in hits_by_action(done, inquiry) for hit in hits])
    actions: list[Action] = []
    for call in said.tool_calls:
        action = _action(call, inquiry, parsed, files, known)
        running = [each for each in (*actions, action) if runs(each)]
        if action in earlier or action in actions:
            action = ToolUse(call["name"], call["args"], prompts.REPEATED)
        elif len(running) > MOST_CALLS or sum(isinstance(each, Search) for each in running) > MOST_SEARCHES:
            action = ToolUse(call["name"], call["args"], prompts.TOO_MANY_CALLS)
        actions.append(action)
    return AgentStep(actions, said)


def runs(action: Action) -> bool:
    return isinstance(action, Search) or not action.refusal


def is_all_repeats(step: AgentStep) -> bool:
    return all(isinstance(action, ToolUse) and action.refusal == prompts.REPEATED for action in step.actions)


def hits_by_action(done: Sequence[AgentStep], inquiry: Inquiry) -> list[list[Hit]]:
    """Return, for each action, the hits that no earlier action found. This blocks."""
    seen: dict[str, Hit] = {}
    found: list[list[Hit]] = []
    for step in done:
        known = _trusted_text(inquiry, list(seen.values()))
        for action, result in zip(step.actions, step.results, strict=True):
            hits = pruned(action, result.hits) if isinstance(action, Search) else result.hits
            if isinstance(action, ToolUse) and not result.failed:
                hits = [_as_hit(action, result.text, f"tool {len(found)}", inquiry, known)]
            found.append([hit for hit in hits if hit["id"] not in seen])
            seen |= {hit["id"]: hit for hit in hits}
    return found


def unanswered(done: Sequence[AgentStep], inquiry: Inquiry) -> FinalReply | None:
    """Return a reply in place of "not in the documents" if a tool ran, failed or is missing.

    The user must be told, since a tool may have changed something.
    """
    phrases, failed = words.load("citations"), dict(_outcomes(done))
    if names := [name for name in failed if failed[name]]:
        return FinalReply(phrases["tool_failed"][inquiry.language].format(tools=", ".join(names)), "not_found")
    if names := [name for name in failed if name != CALCULATOR]:
        return FinalReply(phrases["tool_unconfirmed"][inquiry.language].format(tools=", ".join(names)), "not_found")
    return FinalReply(phrases["tools_missing"][inquiry.language], "not_found") if inquiry.lacks_tools else None


def has_failure(done: Sequence[AgentStep]) -> bool:
    return any(dict(_outcomes(done)).values())


def _outcomes(done: Sequence[AgentStep]) -> Iterator[tuple[str, bool]]:
    for step in done:
        for action, result in zip(step.actions, step.results, strict=True):
            if isinstance(action, ToolUse) and runs(action):
                yield action.name, result.failed


def _action(call: ToolCall, inquiry: Inquiry, parsed: ParsedQuestion, files: Sequence[File], known: str) -> Action:
    use = ToolUse(call["name"], call["args"])
    if use.name in TOOL_LANGUAGES and files:
        search = search_from(use.arguments, files, TOOL_LANGUAGES[use.name])
        return parsed.limited([search])[0] if search else replace(use, refusal=prompts.NO_QUERY)
    if use.name not in _descriptions(inquiry):
        return replace(use, refusal=prompts.NO_SUCH_TOOL)
    if use.name == CALCULATOR and (invented := _invented(str(use.arguments.get("expression")), known)):
        return replace(use, refusal=prompts.INVENTED_NUMBERS.format(numbers=", ".join(invented)))
    return use


def _invented(expression: str, known: str) -> list[str]:
    """Return the numbers that have no source. Otherwise "1508 + 0" would give a source to any invented figure."""
    numbers = dict.fromkeys(re.findall(r"[0-9]*\.?[0-9]+", expression[:1000]))
    given = set(re.findall(r"[0-9]*\.?[0-9]+", known))
    others = [number for number in numbers if number not in given and not count_supported(number, known)]
    # Constants alone can add up to anything.
    constants = words.load("citations")["calculator"]["constants"] if len(others) < len(numbers) else ()
    return [number for number in others if number not in constants]


def _trusted_text(inquiry: Inquiry, hits: Sequence[Hit]) -> str:
    """Return the text that the model did not invent: the user's words, checked replies and this turn's passages."""
    earlier = (text for past in inquiry.history for text in (past.question, past.reply))
    return "\n".join([*earlier, inquiry.question, *(f"{hit['heading']}\n{hit['text']}" for hit in hits)])


def _as_hit(use: ToolUse, text: str, id_: str, inquiry: Inquiry, known: str) -> Hit:
    """Make a passage of a tool's result. An answer may quote its heading, so invented arguments are left out."""
    values = {name: json.dumps(value, ensure_ascii=False) for name, value in use.arguments.items()}
    shown = [f"{name}: {value}" for name, value in values.items() if use.name != CALCULATOR]
    heading = "; ".join(each for each in shown if len(each) <= LONGEST_ARGUMENT and not unsupported(each, known))
    hit = hit_of(
        {"source": use.name, "page": None, "heading": heading, "language": inquiry.language, "text": text}, id_
    )
    return cast(ToolHit, {**hit, "tool": _descriptions(inquiry).get(use.name, "")})


def _descriptions(inquiry: Inquiry) -> dict[str, str]:
    return {tool["function"]["name"]: tool["function"]["description"] for tool in inquiry.tools}
