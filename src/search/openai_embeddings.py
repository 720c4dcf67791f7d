"""Embeddings from OpenAI or a compatible server."""

from functools import cache
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_openai import OpenAIEmbeddings
from pydantic import SecretStr

from ..errors import ModelError, SettingsError
from ..providers.errors import to_model_error
from ..settings import settings
from .batching import batches

# A token is at least one byte, so these keep an input under 8,192 tokens and a request under 300,000.
_INPUT_BYTES, _REQUEST_BYTES, _REQUEST_TEXTS = 8_000, 290_000, 100


def openai_embeddings(model: str) -> Embeddings:
    chosen = settings()
    if not chosen.openai_api_key and not chosen.openai_base_url:
        raise SettingsError(f'The embedder "openai:{model}" needs OPENAI_API_KEY or OPENAI_BASE_URL.')
    return _made(model, chosen.openai_api_key, chosen.openai_base_url, chosen.model_timeout, chosen.model_retries)


@cache
def _made(model: str, key: SecretStr | None, url: str | None, timeout: float, retries: int) -> Embeddings:
    return _WithinLimits(
        model=model,
        openai_api_key=key or SecretStr("unused"),
        openai_api_base=url,
        request_timeout=timeout,
        max_retries=retries,
        # Otherwise it downloads a tokenizer and sends token ids, which only OpenAI's own server takes.
        check_embedding_ctx_length=False,
    )


class _WithinLimits(OpenAIEmbeddings):
    def embed_documents(self, texts: list[str], chunk_size: int | None = None, **kwargs: Any) -> list[list[float]]:
        try:
            vectors = [
                vector
                for batch in batches(
                    map(_shortened, texts), lambda text: len(text.encode()), _REQUEST_TEXTS, _REQUEST_BYTES
                )
                for vector in super(_WithinLimits, self).embed_documents(batch, chunk_size, **kwargs)
            ]
        except Exception as error:
            raise to_model_error(error) from None
        if len(vectors) != len(texts):
            raise ModelError(f"The server gave {len(vectors)} embeddings for {len(texts)} texts. Check the model.")
        return vectors


def _shortened(text: str) -> str:
    return text.encode(errors="replace")[:_INPUT_BYTES].decode(errors="ignore") or " "
