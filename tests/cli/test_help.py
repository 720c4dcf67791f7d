"""What makes the commands one tool."""

import re
import shlex
import subprocess
import sys

import pytest
import typer

from hansang.cli.main import app
from tests.support.cli import hansang
from tests.support.server import ROOT

HEAVY = {"fastapi", "httpx", "langchain_core", "langgraph", "langgraph_sdk", "langsmith", "numpy", "onnxruntime"}


def commands(command, name="hansang"):
    yield name, command
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {inner_name}")


COMMANDS = dict(commands(typer.main.get_command(app)))


def options_of(name):
    return {flag for parameter in COMMANDS[name].params for flag in parameter.opts} | {"--help"}


def assert_is_real(call):
    """The call names a command that exists, and only options that it has."""
    name = max((name for name in COMMANDS if f"{call} ".startswith(f"{name} ")), key=len)
    words = shlex.split(call.removeprefix(name))
    assert {word for word in words if word.startswith("-")} <= options_of(name), call
    assert not hasattr(COMMANDS[name], "commands") or all(word.startswith("-") for word in words), call


def calls_in(text):
    return [call.strip() for call in re.findall(r"\bhansang [^&|<>)`#\n]*", text)]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_real_example_and_explains_every_option(name):
    command = COMMANDS[name]
    examples = calls_in(command.epilog or "")
    assert any(example.startswith(name) for example in examples)
    for example in examples:
        assert_is_real(example)
    assert command.help
    assert [parameter.name for parameter in command.params if not parameter.help] == []


def test_help_imports_nothing_heavy():
    script = "import sys; from hansang.cli.main import app; app(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert "Usage" in output
    assert HEAVY.isdisjoint(output.splitlines()[-1].split())


def test_version_prints_the_name_and_the_number():
    assert re.fullmatch(r"hansang \d+\.\d+\S*\n", hansang("--version").stdout)


def test_the_manual_lists_every_command_and_shows_only_real_ones():
    calls = calls_in((ROOT / "docs/cli.md").read_text("utf-8"))
    for call in calls:
        assert_is_real(call)
    leaves = [name for name, command in COMMANDS.items() if not hasattr(command, "commands")]
    assert [name for name in leaves if not any(call.startswith(name) for call in calls)] == []
