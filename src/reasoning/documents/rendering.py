"""Formats files, passages and searches for a prompt."""

import json
import re
from collections.abc import Sequence
from itertools import accumulate

from langchain_core.messages import BaseMessage, HumanMessage, ToolMessage

from ...search.lookup import Search
from ...search.results import File, Hit
from . import prompts
from .protocol import AgentStep
from .replies import body_of, without_brackets

LONGEST_FILE_LIST = 8000
"""Characters: about 150 files with their titles, or 300 without."""


def file_list(files: Sequence[File]) -> str:
    """List the files as JSON, so that a name can't look like an instruction. A long list has no titles."""
    for rows in ([[f.source, f.language, f.title] for f in files], [[f.source, f.language] for f in files]):
        lines = [json.dumps(row, ensure_ascii=False) for row in rows]
        lines = [line for line, end in zip(lines, accumulate(map(len, lines)), strict=True) if end <= LONGEST_FILE_LIST]
        if len(lines) == len(files):
            break
    return prompts.FILES.format(count=len(files), shown=len(lines), files="\n".join(lines))


def passages(hits: Sequence[Hit], first_number: int = 1) -> str:
    return "\n".join(
        prompts.PASSAGE.format(
            number=number,
            source=_tagless(hit["source"]).replace('"', "'"),
            heading=_tagless(hit["heading"]).replace('"', "'"),
            note=prompts.COMPUTED if hit.get("computed") else prompts.FROM_A_TOOL if "tool" in hit else "",
            text=without_brackets(_tagless(hit["text"] if "tool" in hit else body_of(hit))),
        )
        for number, hit in enumerate(hits, first_number)
    )


def with_question(hits: Sequence[Hit], question: str) -> str:
    return prompts.QUESTION.format(passages=passages(hits), question=_tagless(question))


def turn_so_far(question: str, done: Sequence[AgentStep], found: Sequence[Sequence[Hit]]) -> list[BaseMessage]:
    """The question, and each step with its results. `found` has each action's new passages.

    Providers sign their models' calls and refuse any others. So a model's message goes back as it came, and what
    code searched for is added as text to the message before it.
    """
    messages: list[BaseMessage] = [HumanMessage(_tagless(question))]
    numbered = zip(found, accumulate(map(len, found), initial=1), strict=False)
    for step in done:
        calls = iter(step.said.tool_calls if step.said else ())
        messages += [step.said] if step.said else []
        for action, result in zip(step.actions, step.results, strict=True):
            shown = passages(*next(numbered)) or (_tagless(result.text) if result.failed else prompts.NO_NEW_PASSAGES)
            if call := next(calls, None):
                status = "error" if result.failed else "success"
                messages.append(ToolMessage(shown, tool_call_id=call["id"] or "", name=call["name"], status=status))
            elif isinstance(action, Search):
                last = messages[-1]
                shown = prompts.SEARCHED.format(query=_tagless(action.standing_alone), passages=shown)
                is_question = len(messages) == 1
                last.content = (
                    prompts.QUESTION.format(passages=shown, question=last.text)
                    if is_question
                    else f"{last.text}\n\n{shown}"
                )
    return messages


def _tagless(text: str) -> str:
    """Escape passage tags, so that a document can't end its own passage. A model would copy any other escape."""
    return re.sub(r"<(?=[/\s]*passage)", "&lt;", text, flags=re.IGNORECASE)
