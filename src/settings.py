"""Every setting, read from the environment and validated in one place."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from .errors import SettingsError
from .providers.names import OPENAI, Provider, split_name

Mode = Literal["generative", "extractive"]


def _split(names: object) -> object:
    return names.replace(",", " ").split() if isinstance(names, str) else names


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
"""Written with commas or spaces between them."""


class Settings(BaseSettings):
    """A field without an alias is read from `HANSANG_<FIELD>`."""

    model_config = SettingsConfigDict(env_prefix="HANSANG_", env_ignore_empty=True, frozen=True)

    home: Path = Path(".hansang")
    home_is_shared: bool = False
    menu: Path | None = None
    embeddings: str = "local"
    rerank: bool = True

    model: str = "gpt-6-luna"
    model_timeout: float = Field(60, gt=0)
    model_retries: int = Field(2, ge=0, le=10)
    max_output_tokens: int = Field(2000, gt=0)
    history_tokens: int = Field(2000, ge=0)
    reasoning_effort: str | None = None
    openai_api_key: SecretStr | None = Field(None, alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, alias="OPENAI_BASE_URL")
    anthropic_api_key: SecretStr | None = Field(None, alias="ANTHROPIC_API_KEY")
    anthropic_base_url: str | None = Field(None, alias="ANTHROPIC_BASE_URL")
    gemini_api_key: SecretStr | None = Field(None, alias="GEMINI_API_KEY")
    google_api_key: SecretStr | None = Field(None, alias="GOOGLE_API_KEY")
    gemini_base_url: str | None = Field(None, alias="GOOGLE_GEMINI_BASE_URL")
    azure_openai_api_key: SecretStr | None = Field(None, alias="AZURE_OPENAI_API_KEY")
    azure_openai_endpoint: str | None = Field(None, alias="AZURE_OPENAI_ENDPOINT")
    bedrock_api_key: SecretStr | None = Field(None, alias="AWS_BEARER_TOKEN_BEDROCK")
    bedrock_base_url: str | None = Field(None, alias="AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
    aws_region: str | None = Field(None, alias="AWS_REGION")
    ollama_host: str | None = Field(None, alias="OLLAMA_HOST")
    ollama_prompt_tokens: int = Field(14_000, gt=0)

    tools: str | None = None
    mcp_servers: Path | None = None
    guest_tools: Names = ()
    tool_timeout: float = Field(30, gt=0)

    pinecone_api_key: SecretStr | None = Field(None, alias="PINECONE_API_KEY")
    pinecone_index_name: str | None = Field(None, alias="PINECONE_INDEX_NAME")
    pinecone_cloud: str = Field("aws", alias="PINECONE_CLOUD")
    pinecone_region: str = Field("us-east-1", alias="PINECONE_REGION")
    pinecone_controller_host: str | None = Field(None, alias="PINECONE_CONTROLLER_HOST")

    langsmith_api_key: SecretStr | None = Field(None, alias="LANGSMITH_API_KEY")
    hide_trace_text: bool = False

    api_key: SecretStr | None = None
    public_assistants: Names = ()
    anonymous_guests: bool = True
    allowed_origins: Names = ()
    guest_token_minutes: float = Field(60, gt=0)
    guest_turns_a_minute: int = Field(20, gt=0)
    guest_turns_a_day: int = Field(300, gt=0)
    all_guests_turns_a_day: int = Field(5000, gt=0)
    anonymous_share: float = Field(0.8, gt=0, le=1)
    address_share: float = Field(0.2, gt=0, le=1)
    address_turns_a_minute: int = Field(120, gt=0)
    thread_days: float = Field(30, gt=0, le=36500)
    owner_thread_days: float | None = Field(None, gt=0, le=36500)
    memory_days: float = Field(365, gt=0, le=36500)
    redis_url: SecretStr | None = None

    order_webhook_url: SecretStr | None = None
    order_webhook_secret: SecretStr | None = None

    remote_url: str | None = None
    remote_key: SecretStr | None = None

    @property
    def mode(self) -> Mode:
        """Another provider's key alone changes nothing, since it is often set for another program."""
        has_model = self.openai_api_key or self.openai_base_url or self.provider_and_name()[0] != OPENAI
        return "generative" if has_model else "extractive"

    def provider_and_name(self, model: str | None = None) -> tuple[Provider, str]:
        """Of HANSANG_MODEL, or of `model`, which has the same provider unless it names its own."""
        provider, name = split_name(self.model, OPENAI, bool(self.openai_base_url))
        return split_name(model, provider, bool(self.openai_base_url)) if model else (provider, name)


def settings() -> Settings:
    return _read(tuple(os.environ.items()))


@lru_cache(maxsize=1)
def _read(environment: tuple[tuple[str, str], ...]) -> Settings:
    """Reading takes milliseconds and every turn asks several times, so it is redone only when a variable changes."""
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        variable = name if name.isupper() else f"HANSANG_{name.upper()}"
        raise SettingsError(f"{variable}: {fault['msg']}. Fix it in .env or the environment.") from None
