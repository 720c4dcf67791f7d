"""Counts model calls and tokens in a context variable, so that callers need not pass a counter."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from langchain_core.messages import AIMessage
from typing_extensions import TypedDict


class Usage(TypedDict):
    calls: int
    input_tokens: int
    output_tokens: int


meter: ContextVar[Usage | None] = ContextVar("meter", default=None)


def no_usage() -> Usage:
    return Usage(calls=0, input_tokens=0, output_tokens=0)


@contextmanager
def metering(so_far: Usage) -> Iterator[Usage]:
    usage = so_far.copy()
    token = meter.set(usage)
    try:
        yield usage
    finally:
        meter.reset(token)


def count_call(reply: AIMessage) -> None:
    if usage := meter.get():
        usage["calls"] += 1
        if reply.usage_metadata:
            usage["input_tokens"] += reply.usage_metadata["input_tokens"]
            usage["output_tokens"] += reply.usage_metadata["output_tokens"]


def calls_so_far() -> int:
    """Return the number of model calls made in this turn."""
    usage = meter.get()
    return usage["calls"] if usage else 0
