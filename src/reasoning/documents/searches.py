"""The search tools' schemas, and the searches that a model asks for."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any, get_args

from langchain_core.messages import AIMessage
from pydantic import BaseModel, Field

from ...search.lookup import Search, Want
from ...search.results import File, Hit
from ...text.language import Language, normalized

LONGEST_QUERY = 500
MOST_SEARCHES = 4
"""The limit for one step."""

TOOL_NAMES: dict[Language | None, str] = {
    None: "search_documents",
    "ko": "search_korean_docs",
    "en": "search_english_docs",
}
TOOL_LANGUAGES = {name: language for language, name in TOOL_NAMES.items()}
TOOL_DESCRIPTIONS: dict[Language | None, str] = {
    None: "Search the documents, in any language.",
    "ko": "Search the Korean documents. Write the query in Korean.",
    "en": "Search the English documents. Write the query in English.",
}


class SearchArguments(BaseModel):
    query: str = Field(description="A question that stands alone.")
    file: str | None = Field(None, description="To search one file only, its name.")
    want: Want = Field(
        "matches",
        description="matches (default): the best passages. overview: a whole file, to summarise. opening: a file's "
        "title, author, date. totals: max, min, sum, mean of a table's columns.",
    )


def tool_for(language: Language | None) -> dict[str, Any]:
    """Return a search tool's schema. It is sent with most calls, so it has none of Pydantic's titles and defaults."""
    properties: dict[str, dict[str, Any]] = {
        name: {"type": "string", "description": field.description}
        for name, field in SearchArguments.model_fields.items()
    }
    properties["want"]["enum"] = list(get_args(Want))
    parameters = {"type": "object", "properties": properties, "required": ["query"]}
    function = {"name": TOOL_NAMES[language], "description": TOOL_DESCRIPTIONS[language], "parameters": parameters}
    return {"type": "function", "function": function}


def search_from(arguments: dict[str, Any], files: Sequence[File], language: Language | None = None) -> Search | None:
    """Make a search from a model's arguments, which may be anything. An unknown file or `want` is ignored."""
    query, name = arguments.get("query"), normalized(str(arguments.get("file")))
    if not isinstance(query, str) or not query.strip():
        return None
    named = tuple(file.source for file in files if f"/{file.source}".endswith(f"/{name}"))
    want: Want = arguments["want"] if arguments.get("want") in get_args(Want) else "matches"
    return Search(query.strip()[:LONGEST_QUERY], None if named else language, named, want)


def searches_called(step: AIMessage, files: Sequence[File]) -> list[Search]:
    """Return the searches that the message calls. Calls of other tools are ignored."""
    calls = [call for call in step.tool_calls if call["name"] in TOOL_LANGUAGES]
    return distinct(search_from(call["args"], files, TOOL_LANGUAGES[call["name"]]) for call in calls)


def distinct(searches: Iterable[Search | None]) -> list[Search]:
    return list(dict.fromkeys(filter(None, searches)))[:MOST_SEARCHES]


def interleaved(results: Iterable[Sequence[Hit]]) -> list[Hit]:
    """Take each search's best hit, then each one's second, so that every subject of a comparison has some."""
    hits: dict[str, Hit] = {}
    for hit in filter(None, chain.from_iterable(zip_longest(*results))):
        hits.setdefault(hit["id"], hit)
    return list(hits.values())


def as_query(searches: Sequence[Search]) -> str:
    """What was searched for, as `answer["query"]` gives it."""
    return "; ".join(search.standing_alone for search in searches)
