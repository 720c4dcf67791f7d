"""Embedding models by name: `local`, `openai:MODEL` or `python:MODULE:NAME`."""

import pkgutil
import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..errors import HansangError, ModelError, SettingsError
from .vectors import Vectors, unit

# It is slow to import, and a sync that finds nothing to do never needs it.
if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

_making = threading.Lock()


def embedder(name: str = "local") -> "Embeddings":
    """Return the embedder of this name. It is made once, and the first call blocks."""
    if name.startswith("openai:"):
        from .openai_embeddings import openai_embeddings

        return openai_embeddings(name.removeprefix("openai:"))
    with _making:
        return _made(name)


@cache
def _made(name: str) -> "Embeddings":
    from langchain_core.embeddings import Embeddings

    if name == "local":
        from .local_model.embeddings import LocalEmbeddings

        return LocalEmbeddings()
    if not name.startswith("python:"):
        raise SettingsError(f'HANSANG_EMBEDDINGS: "{name}" is not local, openai:MODEL or python:MODULE:NAME.')
    try:
        found = pkgutil.resolve_name(name.removeprefix("python:"))
    except (ImportError, AttributeError, ValueError) as error:
        raise SettingsError(f'The embedder "{name}" can\'t be imported: {error}. Is its module installed?') from None
    try:
        made = found() if callable(found) else found
    except Exception as error:
        raise _explained(name, error) from None
    if not isinstance(made, Embeddings):
        raise SettingsError(f'The embedder "{name}" must be LangChain Embeddings, or a function that makes them.')
    return made


def passage_vectors(name: str, texts: list[str]) -> list[Vectors]:
    """Return, for each text, one vector for each window. A model with no `embed_windows` gives one vector."""
    model = embedder(name)
    try:
        if in_windows := getattr(model, "embed_windows", None):
            return list(in_windows(texts))
        return [unit(np.array([vector], np.float32)) for vector in model.embed_documents(texts)]
    except Exception as error:
        raise _explained(name, error) from None


@lru_cache(maxsize=256)
def query_vector(name: str, query: str) -> Vectors:
    """Embed a query. It is cached, since one turn may search for the same words twice."""
    model = embedder(name)
    try:
        return unit(np.array(model.embed_query(query), np.float32))
    except Exception as error:
        raise _explained(name, error) from None


def dimension_of(name: str) -> int:
    return len(query_vector(name, "dimension"))


def _explained(name: str, error: Exception) -> HansangError:
    if isinstance(error, HansangError):
        return error
    # Only the kind of error: another library's message may repeat a key.
    return ModelError(f'The embedder "{name}" failed with {type(error).__name__}. Check its settings and try again.')
