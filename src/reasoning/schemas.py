"""Builds a decision's JSON Schema, in the forms that providers accept."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import BaseModel

Schema = dict[str, Any]
_BOUNDS = ("minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength")


@lru_cache
def strict_schema(decision: type[BaseModel]) -> Schema:
    """Return a schema with no defaults, which requires every field. Titles are removed to save tokens."""
    return _changed(convert_to_openai_function(decision, strict=True)["parameters"], _strict)


@lru_cache
def plain_schema(decision: type[BaseModel]) -> Schema:
    """Return a schema with no `const`, and with bounds only in descriptions. The reply is still validated.

    Azure accepts no bounds. Gemini accepts no `const`, and rejects bounds that make too many states.
    """
    return _changed(strict_schema(decision), _plain)


def _changed(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    schema = change(schema)
    if "properties" in schema:
        schema["properties"] = {name: _changed(part, change) for name, part in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = _changed(schema["items"], change)
    if "anyOf" in schema:
        schema["anyOf"] = [_changed(part, change) for part in schema["anyOf"]]
    return schema


def _strict(schema: Schema) -> Schema:
    kept = {name: part for name, part in schema.items() if name not in ("default", "title")}
    return kept | {"required": list(schema["properties"])} if schema.get("type") == "object" else kept


def _plain(schema: Schema) -> Schema:
    kept = {name: part for name, part in schema.items() if name not in (*_BOUNDS, "const")}
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    if bounds := ", ".join(f"{name} {schema[name]}" for name in _BOUNDS if name in schema):
        kept["description"] = f"{schema.get('description', '')} ({bounds})".lstrip()
    return kept
