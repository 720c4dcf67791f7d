"""Passages and searches as a model reads them."""

import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from ...search.results import Hit
from . import prompts
from .protocol import Searched, SearchTools


def passages(hits: Sequence[Hit], first_number: int = 1) -> str:
    return "\n".join(
        prompts.PASSAGE.format(
            number=number,
            source=_tagless(hit["source"]).replace('"', "'"),
            heading=_tagless(hit["heading"]).replace('"', "'"),
            # A document's own footnote marks would be copied into the answer as citations.
            text=re.sub(r"\[(\d[\d, ]*)\]", r"(\1)", _tagless(hit["text"])),
        )
        for number, hit in enumerate(hits, first_number)
    )


def with_question(hits: Sequence[Hit], question: str) -> str:
    return prompts.QUESTION.format(passages=passages(hits), question=_tagless(question))


def tool_steps(done: Sequence[Searched], tools: SearchTools) -> list[BaseMessage]:
    """The searches as tool calls and results. A passage is shown and numbered when it is first found."""
    steps: list[BaseMessage] = []
    seen: set[str] = set()
    for number, searched in enumerate(done):
        # Nine letters and digits: some servers' chat templates take no other id.
        call_id, name = f"search{number:03}", tools[searched.search.language]["function"]["name"]
        new = [hit for hit in searched.hits if hit["id"] not in seen]
        steps.append(
            AIMessage("", tool_calls=[{"id": call_id, "name": name, "args": {"query": searched.search.query}}])
        )
        steps.append(ToolMessage(passages(new, len(seen) + 1) or prompts.NO_NEW_PASSAGES, tool_call_id=call_id))
        seen |= {hit["id"] for hit in new}
    return steps


def _tagless(text: str) -> str:
    """No document may close its own passage and speak as us. Only tags are escaped: a model would copy "R&amp;D"."""
    return re.sub(r"<(?=[/\s]*passage)", "&lt;", text, flags=re.IGNORECASE)
