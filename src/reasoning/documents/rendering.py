"""Files, passages and searches as a model reads them."""

import json
import re
from collections.abc import Sequence
from itertools import accumulate

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ...search.results import File, Hit
from . import prompts
from .protocol import Searched
from .replies import without_brackets
from .searches import TOOL_NAMES

LONGEST_FILE_LIST = 8000
"""Characters: about 150 files with their titles, or 300 without."""


def file_list(files: Sequence[File]) -> str:
    """As JSON, so that a name can't pass for an instruction. Titles are the first to go if there is no room."""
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
            note=prompts.COMPUTED if hit.get("computed") else "",
            text=without_brackets(_tagless(hit["text"])),
        )
        for number, hit in enumerate(hits, first_number)
    )


def with_question(hits: Sequence[Hit], question: str) -> str:
    return prompts.QUESTION.format(passages=passages(hits), question=_tagless(question))


def tool_steps(done: Sequence[Searched]) -> list[BaseMessage]:
    """The searches as tool calls and results. A passage is shown and numbered when it is first found."""
    steps: list[BaseMessage] = []
    seen: set[str] = set()
    for number, searched in enumerate(done):
        # Nine letters and digits: some servers' chat templates take no other id.
        call_id, search = f"search{number:03}", searched.search
        arguments = {"query": search.standing_alone, "want": search.want}
        arguments |= {"file": search.files[0]} if len(search.files) == 1 else {}
        new = [hit for hit in searched.hits if hit["id"] not in seen]
        steps.append(
            AIMessage("", tool_calls=[{"id": call_id, "name": TOOL_NAMES[search.language], "args": arguments}])
        )
        steps.append(ToolMessage(passages(new, len(seen) + 1) or prompts.NO_NEW_PASSAGES, tool_call_id=call_id))
        seen |= {hit["id"] for hit in new}
    return steps


def _tagless(text: str) -> str:
    """No document may close its own passage and speak as us. Only tags are escaped: a model would copy "R&amp;D"."""
    return re.sub(r"<(?=[/\s]*passage)", "&lt;", text, flags=re.IGNORECASE)
