"""Turns the failures of model servers into messages that say what to do."""

import os
import re
from collections.abc import Iterator

from pydantic import SecretStr

from ..errors import ModelError
from ..settings import Settings, settings
from .names import OPENAI, Provider

CUT_OFF = "The model's reply was cut off at the output limit. Raise HANSANG_MAX_OUTPUT_TOKENS."
TOO_LONG = "The model's context is full. Lower HANSANG_HISTORY_TOKENS or `top_k`, or use a model with a longer one."
REFUSED = "The model refused to answer this message."
BROKE_OFF = "The model's reply broke off midway. Send the message again."
MALFORMED = "The model's reply was malformed. Use a model and a server that support JSON Schema output and tools."
_TIMED_OUT = "The model did not answer in time. Try again, or raise HANSANG_MODEL_TIMEOUT."
_UNREACHABLE = "The model server can't be reached. Check the network and {provider.address}."
_NO_CREDENTIALS = "No valid credentials were found for the model. Check {provider.key}."

# By the name of a class or of a base class, since each client is imported only when used. The first match counts.
_KINDS = {
    _TIMED_OUT: "TimeoutError TimeoutException APITimeoutError ReadTimeoutError ConnectTimeoutError ModelTimeoutError",
    CUT_OFF: "LengthFinishReasonError",
    REFUSED: "ContentFilterFinishReasonError OpenAIRefusalError ModelRefusalError",
    _NO_CREDENTIALS: "NoCredentialsError CredentialRetrievalError TokenRetrievalError SSOError",
    _UNREACHABLE: "APIConnectionError ConnectError ClientConnectorError EndpointConnectionError ProxyConnectionError "
    "SSLError UnsupportedProtocol InvalidURL",
    BROKE_OFF: "APIError ModelAPIError OpenAIResponsesServerError IncompleteStreamError EventStreamError ResponseError "
    "ConnectionError TransportError ProtocolError HTTPClientError ClientPayloadError ClientConnectionError",
}
# Gemini answers a wrong key with 400, and Bedrock with 403.
_WRONG_KEY = ("API_KEY_INVALID", "UnrecognizedClientException", "InvalidSignatureException", "ExpiredTokenException")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_SHORTEST_SECRET = 8


def to_model_error(error: Exception, provider: Provider = OPENAI, chosen: Settings | None = None) -> ModelError:
    """Explain the error. Raise the result `from None`, because the original may contain the key and be logged."""
    chosen = chosen or settings()
    for cause in _causes(error):
        if status := status_of(cause):
            return ModelError(_explained_status(status, cause, provider, chosen))
    kinds = {kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__}
    for message, names in _KINDS.items():
        if kinds.intersection(names.split()):
            return ModelError(message.format(provider=provider))
    unexpected = ModelError(
        f"The model call failed with {type(error).__name__}: {mask_secrets(str(error), chosen)}. Either the server "
        f"doesn't use this provider's protocol (check {provider.address}), or this is a bug in Hansang. "
        "Please report it."
    )
    return unexpected.with_traceback(error.__traceback__)


def status_of(error: BaseException) -> int | None:
    """Return the HTTP status of a rejected request. Each client keeps it in a different place."""
    response = getattr(error, "response", None)
    at_aws = response.get("ResponseMetadata", {}).get("HTTPStatusCode") if isinstance(response, dict) else None
    # aiohttp's own errors have a `code` too, of 400 for a body that broke off.
    at_google = getattr(error, "code", None) if hasattr(error, "details") else None
    places = (getattr(error, "status_code", None), at_google, at_aws)
    return next((status for status in places if isinstance(status, int) and status >= 400), None)


def mask_secrets(text: str, chosen: Settings) -> str:
    """Return the start of an error message, with every secret replaced by `***`."""
    secrets = [value.get_secret_value() for _, value in chosen if isinstance(value, SecretStr)]
    # Some clients read their credentials by themselves.
    secrets += [
        value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_SECRET
    ]
    for secret in sorted(filter(None, map(str.strip, secrets)), key=len, reverse=True):
        text = text.replace(secret, "***")
    return re.sub(r"(?<=://)[^/\s]*@", "***@", text)[:300].rstrip(".")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _explained_status(status: int, error: BaseException, provider: Provider, chosen: Settings) -> str:
    codes = (getattr(error, "code", None), getattr(error, "type", None))
    if status == 401 or any(sign in str(error) for sign in _WRONG_KEY):
        return f"The model server rejected the key. Check {provider.key}."
    if "content_filter" in codes:
        return REFUSED
    match status:
        case 403:
            return "The key may not use this model. Check the key's permissions and the model's name."
        case 404:
            names = "HANSANG_MODEL, HANSANG_EMBEDDINGS" if provider == OPENAI else "HANSANG_MODEL"
            return f"The server has no such model. Check {names} and {provider.address}."
        case 429 if "insufficient_quota" in codes:
            return "The account's quota is used up. Check its plan and billing."
        case 429:
            return "The model server's rate limit was reached. Try again shortly."
        case _ if status >= 500:
            return f"The model server is failing (HTTP {status}). Try again shortly."
    detail = _server_message(error)
    fix = " Set HANSANG_REASONING_EFFORT to a value that it takes." if "effort" in detail else ""
    return f"The model server rejected the request (HTTP {status}): {mask_secrets(detail, chosen)}.{fix}"


def _server_message(error: BaseException) -> str:
    body = getattr(error, "body", None) or getattr(error, "details", None) or getattr(error, "error", None)
    # Gemini wraps its error in a list, also where it speaks OpenAI's protocol.
    while isinstance(body, list | dict) and body:
        body = body[0] if isinstance(body, list) else body.get("message") or body.get("error")
    return str(body or error)
