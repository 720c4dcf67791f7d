"""Failures of OpenAI and compatible servers, in words that say what to do."""

from typing import TYPE_CHECKING

from .errors import ModelError
from .settings import settings

if TYPE_CHECKING:
    import openai

CUT_OFF = "The model's reply was cut off at the output limit. Raise HANSANG_MAX_OUTPUT_TOKENS."
REFUSED = "The model refused to answer this message."
BROKE_OFF = "The model's reply broke off midway. Send the message again."
MALFORMED = "The model's reply was malformed. Use a model and a server that support JSON Schema output and tools."


def explained(error: Exception) -> ModelError:
    """Raise the result `from None`: the server's own words may repeat the key, and tracebacks are logged."""
    import openai  # Slow to import, and loaded already if it has raised.

    match error:
        case openai.APITimeoutError() | TimeoutError():
            return ModelError("The model did not answer in time. Try again, or raise HANSANG_MODEL_TIMEOUT.")
        case openai.APIConnectionError():
            return ModelError("The model server can't be reached. Check the network and OPENAI_BASE_URL.")
        case openai.APIStatusError():
            return ModelError(_explained_status(error))
        case openai.LengthFinishReasonError():
            return ModelError(CUT_OFF)
        case openai.ContentFilterFinishReasonError():
            return ModelError(REFUSED)
    return ModelError(f"{BROKE_OFF} ({type(error).__name__})")


def _explained_status(error: "openai.APIStatusError") -> str:
    match error.status_code:
        case 401:
            return "The model server rejected the key. Check OPENAI_API_KEY."
        case 403:
            return "The key may not use this model. Check the key's permissions and the model's name."
        case 404:
            return "The server has no such model. Check HANSANG_MODEL, HANSANG_EMBEDDINGS and OPENAI_BASE_URL."
        case 429 if "insufficient_quota" in (error.code, error.type):
            return "The account's quota is spent. Check its plan and billing."
        case 429:
            return "The model server's rate limit was reached. Try again shortly."
        case status if status >= 500:
            return f"The model server is failing (HTTP {status}). Try again shortly."
    detail = str(error.body.get("message", "")) if isinstance(error.body, dict) else ""
    if key := settings().openai_api_key:
        detail = detail.replace(key.get_secret_value(), "***")
    return f"The model server rejected the request (HTTP {error.status_code}): {detail[:200]}"
