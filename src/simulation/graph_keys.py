"""Finds the key in which a developer's graph takes the customer's message, and the key that holds its reply."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from langchain_core.messages import AIMessage, HumanMessage, convert_to_messages
from pydantic_core import to_jsonable_python

from ..errors import HansangError, ScenarioError
from .loading import suggestion
from .scenario import Scenario, Status
from .targets import AssistantError

Properties = Mapping[str, Mapping[str, Any]]
"""The JSON Schema of each key of an input or an output. It is empty if the graph has no schema."""


class UnclearKeyError(ScenarioError):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}")
        self.field, self.cause = field, cause


@dataclass(frozen=True)
class GraphKeys:
    input: str
    output: str
    input_schema: Mapping[str, Any]

    def input_value(self, line: str) -> Any:
        """Return the message as JSON, in the form that the input key takes: as text, or in a list."""
        if "string" in self._forms or ("array" not in self._forms and self.input != "messages"):
            return line
        is_of_text = self._forms.get("array", {}).get("items", {}).get("type") == "string"
        return [line if is_of_text else {"role": "user", "content": line}]

    def input_in_process(self, line: str) -> Any:
        """Like `input_value`, but with message objects if the key's type asks for them."""
        value = self.input_value(line)
        if "string" in self._forms or "HumanMessage" not in json.dumps(self.input_schema):
            return value
        return convert_to_messages(value) if isinstance(value, list) else HumanMessage(line)

    @property
    def _forms(self) -> dict[str | None, Any]:
        """The schemas that the input key accepts, by their JSON type."""
        return {form.get("type"): form for form in self.input_schema.get("anyOf", [self.input_schema])}

    def reply_in(self, output: Mapping[str, Any]) -> str:
        if output.get("__interrupt__"):
            raise HansangError("It stopped at an interrupt, which the simulator can't answer.")
        value: Any = output
        for part in self.output.split("."):
            value = to_jsonable_python(value.get(part), fallback=str) if isinstance(value, Mapping) else None
        if isinstance(value, list):
            value = value[-1] if value else None
        text = value if isinstance(value, str | None) else self._text_of(value)
        if not text or not text.strip():
            raise AssistantError("it gave no reply" + ("" if self.output == "messages" else f" in `{self.output}`"))
        return text

    def _text_of(self, value: Any) -> str | None:
        try:
            [message] = convert_to_messages([value])
        except (ValueError, TypeError, KeyError, NotImplementedError):
            inner = f", such as `{self.output}.{next(iter(value))}`" if isinstance(value, dict) and value else ""
            raise UnclearKeyError(
                "output_key", f"`{self.output}` holds neither text nor a message. Name a key that does{inner}."
            ) from None
        return str(message.text) if isinstance(message, AIMessage) else None


def keys_for(scenario: Scenario, inputs: Properties, outputs: Properties) -> GraphKeys:
    """Use the keys that the scenario names, or else `messages`, or else the graph's only key."""
    for key in scenario.input:
        _check_exists("input", key, inputs)
    free = [key for key in inputs if key not in scenario.input]
    input_name = scenario.input_key or _only("input_key", ["messages"] if "messages" in free or not inputs else free)
    _check_exists("input_key", input_name, inputs)
    is_a_chat = input_name == "messages" and ("messages" in outputs or not outputs)
    others = [key for key in outputs if key != input_name and key not in scenario.input]
    output_name = scenario.output_key or _only("output_key", ["messages"] if is_a_chat else others)
    _check_exists("output_key", output_name.partition(".")[0], outputs)
    return GraphKeys(input_name, output_name, inputs.get(input_name, {}))


def answer_in(output: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return the output's `answer` if it has one of Hansang's statuses. Many other graphs use that key too."""
    answer = to_jsonable_python(output.get("answer"), fallback=str)
    return answer if isinstance(answer, dict) and answer.get("status") in get_args(Status) else None


def _only(field: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    role = "takes the customer's message" if field == "input_key" else "holds the reply"
    among = f": {', '.join(candidates)}" if candidates else ""
    option = field.replace("_", "-")
    raise UnclearKeyError(field, f"say here, or with --{option}, which of the graph's keys {role}{among}")


def _check_exists(field: str, key: str, known: Properties) -> None:
    if known and key not in known:
        raise UnclearKeyError(field, f"the graph has no key `{key}`. {suggestion(key, known)}")
