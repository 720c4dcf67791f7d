"""Reads YAML files so that `no`, `11:30` and `3.50` stay as they were typed, and each value has a line number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..errors import ScenarioError
from ..text.decoding import decoded

LARGEST_FILE = 1_000_000
MOST_VALUES = 200_000
"""Counted with aliases expanded, since a few nested ones can stand for billions of values."""


class _Loader(yaml.SafeLoader):
    def typed_if_lossless(self, node: yaml.ScalarNode) -> object:
        if node.value.lower() in ("true", "false"):
            return node.value.lower() == "true"
        for number in (int, float):
            try:
                if str(number(node.value)) == node.value:
                    return number(node.value)
            except ValueError:
                continue
        return node.value


for _kind in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _Loader.typed_if_lossless)


@dataclass(frozen=True)
class YamlDocument:
    file: Path
    data: Any
    root: yaml.Node

    def place_of(self, field: Sequence[str | int]) -> str:
        """Return the file and the line of the field, or of its nearest parent if the field is missing."""
        node, line = self.root, self.root.start_mark.line
        for part in field:
            if isinstance(node, yaml.MappingNode):
                key, node = next(((k, v) for k, v in node.value if k.value == part), (None, node))
                line = key.start_mark.line if key else line
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
        return f"{self.file}, line {line + 1}"


def read_text(file: Path, limit: int = LARGEST_FILE) -> str:
    if file.stat().st_size > limit:
        raise ScenarioError(f"{file}: it is larger than the limit of {limit // 1_000_000} MB.")
    try:
        return decoded(file.read_bytes())
    except UnicodeDecodeError:
        raise ScenarioError(f"{file}: it is not a text file.") from None


def read_documents(file: Path) -> list[YamlDocument]:
    """Read the file's documents, which are separated by `---`. Empty ones are skipped."""
    try:
        return [document for document in _parsed(file, read_text(file)) if document.data is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Indent with spaces, and put quotes around text that holds a colon or starts with a symbol."
        raise ScenarioError(f"{file}, line {line}: this is not valid YAML ({error.problem}). {hint}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise ScenarioError(f"{file}: this is not valid YAML ({str(error).splitlines()[0]}).") from None
    except RecursionError:
        raise ScenarioError(f"{file}: it is nested too deeply.") from None


def _parsed(file: Path, text: str) -> Iterator[YamlDocument]:
    loader, left = _Loader(text), MOST_VALUES
    while loader.check_node() and (root := loader.get_node()):
        for node in _nodes(root):
            left -= 1
            if left < 0:
                raise ScenarioError(f"{file}: it holds more than the limit of {MOST_VALUES:,} values.")
            if isinstance(node, yaml.MappingNode):
                _refuse_repeated_keys(file, node)
        yield YamlDocument(file, loader.construct_document(root), root)


def _nodes(root: yaml.Node) -> Iterator[yaml.Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, yaml.MappingNode):
            waiting.extend(part for pair in node.value for part in pair)
        elif isinstance(node, yaml.SequenceNode):
            waiting.extend(node.value)


def _refuse_repeated_keys(file: Path, node: yaml.MappingNode) -> None:
    """PyYAML keeps only the last of repeated keys, which would drop a check silently."""
    seen = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                raise ScenarioError(f"{file}, line {key.start_mark.line + 1}: `{key.value[:80]}` is given twice.")
            seen.add(key.value)
