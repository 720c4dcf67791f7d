import json
import os
import signal
import time
from contextlib import contextmanager
from subprocess import Popen

import pytest

from tests.support.cli import BIN, hansang
from tests.support.openai_double import Failure, Reply
from tests.support.server import dev_server, free_port

KEY = "the-owners-key-0123456789-0123456789"
MILES = "When do miles expire?"


def replies(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def url():
    with dev_server(HANSANG_API_KEY=KEY) as url:
        yield url


def test_piped_messages_share_a_thread_and_get_a_line_of_json_each():
    result = hansang("chat", "waiter", "--json", stdin="새우 알레르기가 있어요\n\n해물파전 먹어도 되나요?\n")
    _, verdict = replies(result)
    assert result.returncode == 0
    assert [dish["offered"] for dish in verdict["dishes"] if "해물파전" in dish["name"]] == [False]


def test_only_the_checked_reply_is_printed_and_it_cannot_command_the_terminal(model):
    written = "Miles expire after seven years\x1b[H [1][9]."
    model.will(written)
    result = hansang("chat", "router_rag", stdin=MILES)
    assert result.stdout.count("Miles expire after seven years") == 1
    assert "mileage-programme.pdf" in result.stdout
    assert "[9]" not in result.stdout
    assert "\x1b" not in result.stdout


def test_the_chat_goes_on_after_a_failed_turn_and_then_exits_with_1(model):
    model.will(Failure(401, "invalid_api_key"), "Hello!")
    result = hansang("chat", "router_rag", "--json", stdin="Hi\nHello\n")
    failed, answered = replies(result)
    assert "OPENAI_API_KEY" in failed["error"]
    assert answered["text"] == "Hello!"
    assert result.returncode == 1


@pytest.mark.integration
def test_a_server_remembers_a_guest_from_one_chat_to_the_next(url):
    def chat(message):
        arguments = ["waiter", "--url", url, "--guest", "table-7", "--json"]
        return replies(hansang("chat", *arguments, stdin=message, HANSANG_API_KEY=KEY))[0]

    chat("I'm allergic to shrimp.")
    dishes = {dish["name"]: dish for dish in chat("Can I have the Seafood Pancake?")["dishes"]}
    assert [warning["allergen"] for warning in dishes["Seafood Pancake"]["warnings"]] == ["shrimp"]


@pytest.mark.integration
def test_a_mistake_gets_a_line_that_names_it(url):
    mistakes = [
        (["router_rag", "--collection", "nowhere"], {}, "nowhere"),
        (["router_rag", "--collection", "nowhere", "--url", url], {"HANSANG_API_KEY": KEY}, "nowhere"),
        (["waiter", "--url", url], {}, "owner's key"),
        (["waiter", "--url", f"http://127.0.0.1:{free_port()}"], {}, "Can't reach"),
        (["waiter", "--guest", "table-7"], {}, "Add --url"),
    ]
    for arguments, settings, cause in mistakes:
        result = hansang("chat", *arguments, stdin=MILES, **settings)
        [line] = result.stderr.splitlines()
        assert cause in line
        assert result.returncode == 1


@contextmanager
def in_a_terminal(*arguments, cwd):
    """Gives the process, and a function that types and then reads the screen until it shows what is awaited."""
    pty, select = pytest.importorskip("pty"), pytest.importorskip("select")
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    process = Popen(
        [BIN / "hansang", *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=cwd,
        env=environment,
        # A shell's background job ignores Ctrl-C, and passes that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def expect(awaited, typing=""):
        os.write(ours, typing.encode())
        screen, deadline = b"", time.monotonic() + 120
        while awaited.encode() not in screen:
            assert select.select([ours], [], [], max(0, deadline - time.monotonic()))[0], screen
            screen += os.read(ours, 4096)

    try:
        yield process, expect
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.integration
def test_in_a_terminal_a_reply_streams_and_ctrl_c_stops_only_that_reply(model, tmp_path):
    endless = Reply("Miles expire in time [1]. " * 1000, seconds_a_token=0.1)
    model.will(endless, "Still here.")
    with in_a_terminal("chat", "router_rag", cwd=tmp_path) as (process, expect):
        expect("> ")
        expect("expire in time", typing=f"{MILES}\n")
        process.send_signal(signal.SIGINT)
        expect("> ")
        expect("Still here.", typing="Hello\n/quit\n")
        assert process.wait(60) == 0
