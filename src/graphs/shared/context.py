"""A run's options. Studio shows them as a form. None may hold a URL, a path or a key."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Annotated

from langgraph.runtime import Runtime
from pydantic import BaseModel, ConfigDict, Field, model_validator

# What engines and Studio put in `configurable`, which they copy to and from the context.
_ENGINE_KEYS = ("thread_id", "run_id", "assistant_id", "graph_id", "cron_id")
_ENGINE_PREFIXES = ("__", "checkpoint_", "langgraph_", "langsmith", "x-")


class Context(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    collection: str | None = Field(None, max_length=100, description="The documents to answer from.")
    files: list[Annotated[str, Field(max_length=500)]] | None = Field(
        None, max_length=100, description="Answer only from these files or folders of the collection."
    )
    menu: str | None = Field(None, max_length=100, description="The name of a published menu.")
    guest_id: str | None = Field(None, max_length=200, description="Remembers a guest's allergies across threads.")
    table: str | None = Field(
        None,
        max_length=40,
        coerce_numbers_to_str=True,
        description="The table that the waiter sends orders and calls from.",
    )
    persona: str | None = Field(
        None, max_length=2000, description="Who the assistant is, such as an airline's support agent."
    )
    instructions: str | None = Field(
        None,
        max_length=4000,
        description="The length, tone and format of an answer from documents. Citations are checked whatever it says.",
        json_schema_extra={"langgraph_nodes": ["generate", "reason"], "langgraph_type": "prompt"},
    )
    model: str | None = Field(None, max_length=200, description="The chat model, if not the server's default.")
    top_k: int = Field(5, ge=1, le=20, description="Passages retrieved by each search.")
    max_rewrites: int = Field(2, ge=0, le=5, description="How often agentic_rag may rewrite a query.")
    max_turns: int | None = Field(
        None, ge=1, le=1000, description="Turns after which the waiter, or a simulated conversation, stops."
    )

    @model_validator(mode="before")
    @classmethod
    def _only_options(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        if fault := unknown_option(given, cls.model_fields):
            raise ValueError(fault)
        return {key: value for key, value in given.items() if key in cls.model_fields}


def unknown_option(keys: Iterable[str], options: Collection[str]) -> str | None:
    """What is wrong with the first key that is neither an option nor an engine's own."""
    for key in keys:
        if key not in options and key not in _ENGINE_KEYS and not key.startswith(_ENGINE_PREFIXES):
            nearest = get_close_matches(key[:80].lower(), options, 1, cutoff=0.5)
            hint = f" Did you mean `{nearest[0]}`?" if nearest else ""
            return f"The context has no option `{key[:80]}`.{hint} There are: {', '.join(options)}."
    return None


def context_of(runtime: Runtime[Context]) -> Context:
    """In process, a caller who passes no context leaves it `None`."""
    return runtime.context or Context()
