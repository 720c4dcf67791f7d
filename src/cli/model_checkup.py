"""The check of the chat model in `hansang doctor`."""

import asyncio

from langchain_core.messages import HumanMessage

from ..errors import ModelError, SettingsError
from ..providers.names import ANTHROPIC, AZURE, BEDROCK, GEMINI, OPENAI
from ..reasoning.documents.searches import TOOL_NAMES, tool_for
from ..reasoning.model import ChatModel
from ..reasoning.waiter.understanding.with_model import GuestRequest
from ..settings import Settings, settings

NO_TOOL_CALL = "The model makes typed decisions, but its tool call failed. The document graphs need tools."


def mode() -> str:
    chosen = settings()
    if chosen.mode == "extractive":
        return _without_a_model(chosen)
    asyncio.run(_try(ChatModel()))
    provider, name = chosen.provider_and_name()
    at_openai = "OPENAI_BASE_URL" if chosen.openai_base_url else "OpenAI"
    place = at_openai if provider == OPENAI else provider.prefix
    return f"generative: {name} at {place}. A typed decision and a tool call work."


def _without_a_model(chosen: Settings) -> str:
    # Not GOOGLE_API_KEY or AWS's access keys, which are often set for other services.
    keys = {
        ANTHROPIC: ("ANTHROPIC_API_KEY", chosen.anthropic_api_key),
        AZURE: ("AZURE_OPENAI_API_KEY", chosen.azure_openai_api_key),
        GEMINI: ("GEMINI_API_KEY", chosen.gemini_api_key),
        BEDROCK: ("AWS_BEARER_TOKEN_BEDROCK", chosen.bedrock_api_key),
    }
    for provider, (variable, key) in keys.items():
        if key:
            raise SettingsError(
                f"{variable} is set, but no model of that provider is chosen, so replies are quotes and templates. "
                f"Set HANSANG_MODEL={provider.prefix}:{'DEPLOYMENT' if provider == AZURE else 'MODEL'} to use it. "
                f"If the key is for another program, put the line `{variable}=` in .env."
            )
    return (
        "extractive: quotes and templates. To use a model, set OPENAI_API_KEY or OPENAI_BASE_URL, or HANSANG_MODEL "
        "to PROVIDER:MODEL, with anthropic, google_genai, azure_openai, bedrock or ollama."
    )


async def _try(model: ChatModel) -> None:
    # The waiter's schema, since a server that accepts a small one may still reject our largest.
    await model.decide(GuestRequest, [HumanMessage("A guest says hello. Reply with one chat command.")])
    request = HumanMessage(f'Call the tool {TOOL_NAMES[None]} with the query "opening hours".')
    try:
        reply = await model.say([request], [tool_for(None)], streamed=False)
    except ModelError as error:
        raise ModelError(f"{NO_TOOL_CALL} {error}") from None
    if TOOL_NAMES[None] not in [call["name"] for call in reply.tool_calls]:
        raise ModelError(f"{NO_TOOL_CALL} Use a model that supports them, and turn on the server's tool calling.")
