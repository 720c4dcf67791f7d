"""What a model's name means, what a setup that lacks something is told, and whose fault an error is."""

import subprocess
import sys
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain.chat_models.base import _BUILTIN_PROVIDERS, _get_chat_model_creator
from langchain_core.messages import HumanMessage

from hansang.errors import ModelError, SettingsError
from hansang.providers.names import OPENAI, OTHERS, SUPPORTED, split_name
from hansang.reasoning.model import ChatModel
from hansang.settings import settings
from tests.support.graphs import Thread
from tests.support.openai_double import Failure
from tests.support.providers import KEY, provider_double

PROMPT = [HumanMessage("Is the sea salty?")]


@pytest.fixture
def use(monkeypatch):
    def use(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return use


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("llama3:8b", "llama3:8b"),
        ("deepseek:7b", "deepseek:7b"),
        ("claude-sonnet-5", "claude-sonnet-5"),
        ("openai:gpt-6-sol", "gpt-6-sol"),
        ("openai:anthropic:claude-sonnet-5", "anthropic:claude-sonnet-5"),
    ],
)
async def test_a_name_behind_a_base_url_goes_to_that_server(model, use, name, sent):
    use({"HANSANG_MODEL": name})
    model.will("Yes.")

    await ChatModel().draft(PROMPT)

    assert model.requests[0]["model"] == sent


@given(st.text(), st.sampled_from(sorted(SUPPORTED)), st.booleans())
def test_all_that_follows_a_provider_is_the_models_name(name, prefix, has_base_url):
    assert split_name(f"{prefix}:{name}", OPENAI, has_base_url) == (SUPPORTED[prefix], name)


def test_every_provider_of_langchain_is_known():
    assert {*SUPPORTED, *OTHERS} == set(_BUILTIN_PROVIDERS)


@pytest.mark.parametrize(
    ("variables", "mode"),
    [
        ({"ANTHROPIC_API_KEY": KEY, "GEMINI_API_KEY": KEY, "AWS_ACCESS_KEY_ID": KEY}, "extractive"),
        ({"HANSANG_MODEL": "llama3:8b"}, "extractive"),
        ({"HANSANG_MODEL": "ft:gpt-4o:acme::1"}, "extractive"),
        ({"HANSANG_MODEL": "ollama:llama3:8b"}, "generative"),
        ({"HANSANG_MODEL": "groq:llama3"}, "generative"),
    ],
)
def test_a_provider_is_used_only_when_its_model_is_chosen(use, variables, mode):
    use(variables)

    assert settings().mode == mode


async def test_a_runs_model_keeps_the_servers_provider_unless_it_names_another(model, use):
    with provider_double("anthropic") as anthropic:
        use(anthropic.settings)
        anthropic.will("Seven years [1].")
        model.will("Seven years [1].")

        for name in ("claude-opus-5", "openai:gpt-6-sol"):
            await Thread("router_rag", model=name).say("When do miles expire?")

    assert [request["model"] for request in anthropic.requests + model.requests] == ["claude-opus-5", "gpt-6-sol"]


@pytest.mark.parametrize(
    ("provider", "changes", "fix"),
    [
        ("anthropic", {"ANTHROPIC_API_KEY": ""}, "needs ANTHROPIC_API_KEY"),
        ("anthropic", {"HANSANG_MODEL": "anthropic:"}, "has no name"),
        ("anthropic", {"HANSANG_REASONING_EFFORT": "none"}, "HANSANG_REASONING_EFFORT: .*'low'"),
        ("gemini", {"GEMINI_API_KEY": "", "GOOGLE_API_KEY": ""}, "needs GEMINI_API_KEY"),
        ("gemini", {"HANSANG_REASONING_EFFORT": "none"}, "HANSANG_REASONING_EFFORT: .*'minimal'"),
        ("azure", {"AZURE_OPENAI_API_KEY": "", "OPENAI_API_KEY": KEY}, "needs AZURE_OPENAI_API_KEY"),
        ("azure", {"AZURE_OPENAI_ENDPOINT": ""}, "needs AZURE_OPENAI_ENDPOINT"),
        ("bedrock", {"AWS_REGION": "", "AWS_DEFAULT_REGION": ""}, "needs AWS_REGION"),
    ],
)
def test_a_setting_that_is_missing_or_wrong_is_named(use, provider, changes, fix):
    with provider_double(provider) as double:
        use(double.settings | changes)

        with pytest.raises(SettingsError, match=fix) as failure:
            ChatModel().prepare()

    assert KEY not in "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize(
    ("extra", "package"),
    [
        ("anthropic", "langchain_anthropic"),
        ("gemini", "langchain_google_genai"),
        ("bedrock", "boto3"),
        ("ollama", "langchain_ollama"),
    ],
)
def test_a_missing_extra_is_named(use, monkeypatch, extra, package):
    monkeypatch.setitem(sys.modules, package, None)
    _get_chat_model_creator.cache_clear()
    with provider_double(extra) as double:
        use(double.settings)

        with pytest.raises(SettingsError, match=rf"hansang\[{extra}\]"):
            ChatModel().prepare()


def test_another_provider_is_told_its_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_groq", None)

    with pytest.raises(SettingsError, match="langchain-groq"):
        ChatModel("groq:llama3").prepare()


def test_no_providers_package_is_imported_until_it_is_used():
    code = "import sys, hansang.graphs.waiter.graph, hansang.cli.checkups; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True).stdout

    assert not {"anthropic", "boto3", "google.genai", "ollama", "openai"} & set(loaded.split())


async def test_a_server_that_rejects_the_reasoning_effort_gets_the_setting_named(model):
    model.will(Failure(400, message="Function tools with reasoning_effort are not supported"))

    with pytest.raises(ModelError, match="Set HANSANG_REASONING_EFFORT"):
        await ChatModel("my-deployment").draft(PROMPT)


@pytest.mark.parametrize("bug", [KeyError, TimeoutError, ConnectionError])
async def test_an_error_of_the_listener_is_not_blamed_on_the_model(model, bug):
    async def listener(text):
        raise bug

    model.will("Yes, it is.")

    with pytest.raises(bug):
        await ChatModel().say_to(listener, PROMPT)


async def test_a_request_that_cannot_be_built_is_reported_as_a_bug_with_its_traceback(model):
    with pytest.raises(ModelError, match=r"TypeError.*bug in Hansang") as failure:
        await ChatModel().draft([HumanMessage([{"type": "text", "text": object()}])])

    assert "again" not in str(failure.value)
    assert "langchain_openai" in "".join(traceback.format_exception(failure.value))
