"""The providers of chat models, and how a model's name selects one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    prefix: str
    """The name that LangChain's `init_chat_model` uses for it."""
    extra: str | None = None
    key: str = "the provider's key"
    address: str = "the provider's address"
    """`key` and `address` name the settings that an error tells the user to check."""


OPENAI = Provider("openai", None, "OPENAI_API_KEY", "OPENAI_BASE_URL")
ANTHROPIC = Provider("anthropic", "anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")
GEMINI = Provider("google_genai", "gemini", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL")
AZURE = Provider("azure_openai", "azure", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT")
BEDROCK = Provider("bedrock_converse", "bedrock", "AWS_BEARER_TOKEN_BEDROCK or your AWS credentials", "AWS_REGION")
OLLAMA = Provider("ollama", "ollama", "OLLAMA_API_KEY", "OLLAMA_HOST")

SUPPORTED = {provider.prefix: provider for provider in (OPENAI, ANTHROPIC, GEMINI, AZURE, BEDROCK, OLLAMA)}
SUPPORTED["bedrock"] = BEDROCK
# Listed, since LangChain's own list is private and slow to import.
OTHERS = frozenset(
    """anthropic_bedrock azure_ai baseten bedrock_mantle_anthropic bedrock_mantle_openai cohere deepseek fireworks
    google_anthropic_vertex google_vertexai groq huggingface ibm langsmith litellm meta mistralai nvidia openrouter
    perplexity together upstage xai""".split()  # noqa: SIM905
)


def split_name(model: str, default: Provider, has_base_url: bool) -> tuple[Provider, str]:
    """Return the provider and its name for the model. A name may have a colon too, as in `llama3:8b`."""
    prefix, colon, name = model.partition(":")
    if colon and prefix in SUPPORTED:
        return SUPPORTED[prefix], name
    # Local servers name models after their makers, such as `deepseek:7b`.
    if colon and prefix in OTHERS and not has_base_url:
        return Provider(prefix), name
    return default, model
