"""Creates each provider's LangChain client, with our timeout, retries and output limit.

The imports are inside the functions, since each takes a second and most are optional extras.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from ..errors import SettingsError
from ..providers.errors import mask_secrets
from ..providers.names import ANTHROPIC, AZURE, BEDROCK, GEMINI, OLLAMA, OPENAI, Provider
from ..settings import Settings

Options = dict[str, Any]
CONNECT_SECONDS = 10


@lru_cache(maxsize=16)
def client_for(chosen: Settings, provider: Provider, name: str, streamed: bool) -> BaseChatModel:
    """Create the client, or return the cached one. This call blocks."""
    from langchain.chat_models import init_chat_model

    if not name.strip():
        raise SettingsError(f'The model "{provider.prefix}:" has no name. Write one after the colon.')
    try:
        # Left alone when streamed, since Bedrock's client knows which of its models can stream.
        options = {"model_provider": provider.prefix, "disable_streaming": None if streamed else True}
        options |= _OPTIONS.get(provider, _standard)(chosen, name)
        given: Options = {option: value for option, value in options.items() if value is not None}
        client: BaseChatModel = init_chat_model(name, **given)
    except ImportError as error:
        if not provider.extra:
            raise SettingsError(f'The provider "{provider.prefix}" is not installed. {error}') from None
        raise SettingsError(
            f'The provider "{provider.prefix}" needs the extra hansang[{provider.extra}]. Run `uv sync --extra '
            f"{provider.extra}` in a checkout, or install Hansang again as `hansang[{provider.extra}] @ SOURCE`."
        ) from None
    except ValueError as error:
        raise SettingsError(f'"{provider.prefix}:{name}" can\'t be set up. {_cause(error, chosen)}.') from None
    return client


def _cause(error: ValueError, chosen: Settings) -> str:
    if not isinstance(error, ValidationError):
        return mask_secrets(str(error), chosen)
    fault = error.errors()[0]  # Its full text repeats every option, the key among them.
    is_effort = {"reasoning_effort", "effort", "thinking_level"}.intersection(fault["loc"])
    return mask_secrets(f"HANSANG_REASONING_EFFORT: {fault['msg']}" if is_effort else fault["msg"], chosen)


def _required(value: Any, variable: str, provider: Provider) -> Any:
    if not value:
        raise SettingsError(f'The provider "{provider.prefix}" needs {variable}. Set it in .env or the environment.')
    return value


def _standard(chosen: Settings, name: str) -> Options:
    return {
        "timeout": chosen.model_timeout,
        "max_retries": chosen.model_retries,
        "max_tokens": chosen.max_output_tokens,
        "reasoning_effort": chosen.reasoning_effort,
    }


def _openai(chosen: Settings, name: str) -> Options:
    _required(chosen.openai_api_key or chosen.openai_base_url, "OPENAI_API_KEY or OPENAI_BASE_URL", OPENAI)
    # Local servers need no key, but the client requires one.
    server = {"api_key": chosen.openai_api_key or "none", "base_url": chosen.openai_base_url}
    return _openai_protocol(chosen, name, on_responses=not chosen.openai_base_url) | server


def _azure(chosen: Settings, name: str) -> Options:
    """Azure's v1 API is the same as OpenAI's, but names a deployment instead of a model.

    A deployment's name doesn't show its model, so we use the Responses API, where tools work at any reasoning effort.
    """
    endpoint = _required(chosen.azure_openai_endpoint, AZURE.address, AZURE)
    return _openai_protocol(chosen, name, on_responses=True) | {
        "model_provider": OPENAI.prefix,
        "api_key": _required(chosen.azure_openai_api_key, AZURE.key, AZURE),
        "base_url": f"{endpoint.rstrip('/').removesuffix('/openai/v1')}/openai/v1/",
    }


def _openai_protocol(chosen: Settings, name: str, on_responses: bool) -> Options:
    import openai

    # On Chat Completions the default model takes tools only with no reasoning, and our decisions need none.
    effort = chosen.reasoning_effort or ("none" if name == Settings.model_fields["model"].default else None)
    return _standard(chosen, name) | {
        "use_responses_api": on_responses,
        "store": False if on_responses else None,
        "reasoning_effort": effort,
        "timeout": openai.Timeout(chosen.model_timeout, connect=CONNECT_SECONDS),
        # Its own limit for streams, of two minutes, would override a longer HANSANG_MODEL_TIMEOUT.
        "stream_chunk_timeout": 0,
        "stream_usage": True,
    }


def _anthropic(chosen: Settings, name: str) -> Options:
    return _standard(chosen, name) | {
        "api_key": _required(chosen.anthropic_api_key, ANTHROPIC.key, ANTHROPIC),
        "base_url": chosen.anthropic_base_url,
        "stream_chunk_timeout": 0,
    }


def _gemini(chosen: Settings, name: str) -> Options:
    return _standard(chosen, name) | {
        "api_key": _required(chosen.gemini_api_key or chosen.google_api_key, GEMINI.key, GEMINI),
        "base_url": chosen.gemini_base_url,
        "max_retries": chosen.model_retries + 1,  # It counts the first try.
        "vertexai": False,
        "use_interactions_api": False,
    }


def _bedrock(chosen: Settings, name: str) -> Options:
    import boto3
    from botocore.config import Config
    from botocore.exceptions import ProfileNotFound

    try:
        region = chosen.aws_region or boto3.Session().region_name
    except ProfileNotFound as error:
        raise SettingsError(f"{error}. Check AWS_PROFILE.") from None
    retries = {"mode": "standard", "total_max_attempts": chosen.model_retries + 1}
    return {
        "region_name": _required(region, BEDROCK.address, BEDROCK),
        "api_key": chosen.bedrock_api_key,
        "base_url": chosen.bedrock_base_url,
        "config": Config(connect_timeout=CONNECT_SECONDS, read_timeout=chosen.model_timeout, retries=retries),
        "max_tokens": chosen.max_output_tokens,
        "reasoning_effort": chosen.reasoning_effort,
    }


def _ollama(chosen: Settings, name: str) -> Options:
    return {
        "base_url": chosen.ollama_host,
        "client_kwargs": {"timeout": chosen.model_timeout},
        "num_predict": chosen.max_output_tokens,
        # Its default is 4,096 on most machines, and it silently truncates a longer prompt.
        "num_ctx": chosen.ollama_prompt_tokens + chosen.max_output_tokens,
        "reasoning": False if chosen.reasoning_effort == "none" else chosen.reasoning_effort,
    }


_OPTIONS: dict[Provider, Callable[[Settings, str], Options]] = {
    OPENAI: _openai,
    AZURE: _azure,
    ANTHROPIC: _anthropic,
    GEMINI: _gemini,
    BEDROCK: _bedrock,
    OLLAMA: _ollama,
}
