"""Handles Claude's thinking blocks, which are valid only after exactly the tools and messages that led to them."""

import hashlib
import json
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage

_THINKING = ("thinking", "redacted_thinking", "reasoning_content")
_WRITTEN_AFTER = "written_after"


def with_prompt_digest(reply: AIMessage, prompt: Sequence[BaseMessage], tools: Sequence[object]) -> AIMessage:
    """Record in a reply that has thinking which prompt and tools it followed."""
    if any(map(_is_thinking, reply.content)):
        reply.response_metadata[_WRITTEN_AFTER] = _digest(prompt, tools)
    return reply


def without_stale_thinking(prompt: Sequence[BaseMessage], tools: Sequence[object]) -> list[BaseMessage]:
    """Remove a message's thinking if anything before it has changed, because the API would answer 400."""
    kept: list[BaseMessage] = []
    for message in prompt:
        stamp = message.response_metadata.get(_WRITTEN_AFTER)
        if stamp and stamp != _digest(kept, tools):
            content = [block for block in message.content if not _is_thinking(block)]
            message = message.model_copy(update={"content": content})
        kept.append(message)
    return kept


def _is_thinking(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") in _THINKING


def _digest(prompt: Sequence[BaseMessage], tools: Sequence[object]) -> str:
    sent = [list(tools), [message.model_dump(include={"content", "tool_calls"}) for message in prompt]]
    return hashlib.sha256(json.dumps(sent, sort_keys=True, default=str).encode()).hexdigest()
