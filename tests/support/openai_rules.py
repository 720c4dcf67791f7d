"""What OpenAI would reject in a request.

With API_SPECS_DIR naming a folder that holds openai/openapi.yaml, requests are checked against that too.
"""

import os
import re
from functools import cache
from pathlib import Path

import jsonschema
import yaml

MOST_TOOL_DESCRIPTION = 1024


def fault_in(path, request):
    faults = [*_spec_faults(path, request), *_tool_faults(request), *_schema_faults(request)]
    return "; ".join(faults)


def _spec_faults(path, request):
    if folder := os.environ.get("API_SPECS_DIR"):
        name = "CreateResponse" if path.endswith("/responses") else "CreateChatCompletionRequest"
        schema = {"$ref": f"#/components/schemas/{name}", "components": _components(folder)}
        yield from (error.message for error in jsonschema.Draft202012Validator(schema).iter_errors(request))


@cache
def _components(folder):
    text = (Path(folder) / "openai/openapi.yaml").read_text("utf-8")
    # The spec's `oneOf` branches overlap, and the API takes a request that fits any of them.
    return yaml.load(text.replace("oneOf:", "anyOf:"), yaml.CSafeLoader)["components"]


def _tool_faults(request):
    items = request.get("messages") or request["input"]
    called = {call["id"] for item in items for call in item.get("tool_calls") or []}
    called |= {item["call_id"] for item in items if item.get("type") == "function_call"}
    answered = {item["tool_call_id"] for item in items if item.get("role") == "tool"}
    answered |= {item["call_id"] for item in items if item.get("type") == "function_call_output"}
    if called != answered:
        yield "tool calls and results don't pair up"
    for tool in request.get("tools", []):
        if len(tool.get("function", tool).get("description", "")) > MOST_TOOL_DESCRIPTION:
            yield "a tool's description is too long"


def _schema_faults(request):
    wanted = request.get("response_format", {}).get("json_schema") or request.get("text", {}).get("format")
    if wanted and wanted.get("strict"):
        if not re.fullmatch(r"[\w-]{1,64}", wanted["name"], re.ASCII):
            yield "bad schema name"
        yield from _strictness_faults(wanted["schema"])


def _strictness_faults(node):
    if isinstance(node, dict) and node.get("type") == "object":
        closed = node.get("additionalProperties") is False
        if not closed or set(node.get("required", [])) != set(node.get("properties", {})):
            yield "a strict schema must require every property and allow no other"
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from _strictness_faults(child)
