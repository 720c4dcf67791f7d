"""The checks of `hansang doctor`. Each describes the setting in use, or raises an error that says how to fix it."""

from collections.abc import Callable
from typing import NamedTuple

import langsmith
from langsmith.utils import LangSmithAuthError, LangSmithError, get_tracer_project
from urllib3 import Retry

from ..documents import tesseract
from ..errors import HansangError, SettingsError
from ..menu.source import current_menu
from ..search.catalog import SAMPLE, collections, name_in_use
from ..search.embedders import embedder
from ..search.local_model.files import RERANKER
from ..search.reranking import logits
from ..settings import settings
from ..tools.checkup import tools_checkup
from ..tracing import configure_tracing, tracing_is_on
from .model_checkup import mode


class Finding(NamedTuple):
    part: str
    ok: bool
    detail: str


def findings() -> list[Finding]:
    configure_tracing()
    with langsmith.tracing_context(enabled=False):
        checkups = (mode, embeddings, reranker, store, scans, menu, tools, tracing, access)
        return [_finding(checkup) for checkup in checkups]


def _finding(checkup: Callable[[], str]) -> Finding:
    try:
        return Finding(checkup.__name__, True, checkup())
    except (HansangError, OSError) as error:
        return Finding(checkup.__name__, False, str(error))


def embeddings() -> str:
    name = settings().embeddings
    return f"{name}, {len(embedder(name).embed_query('hello'))} dimensions"


def reranker() -> str:
    if not settings().rerank:
        return "off, by HANSANG_RERANK"
    logits("hello", ["hello"])
    return RERANKER.repository


def store() -> str:
    chosen = settings()
    if bool(chosen.pinecone_api_key) != bool(chosen.pinecone_index_name):
        raise SettingsError("Pinecone needs both PINECONE_API_KEY and PINECONE_INDEX_NAME. Set the other, or neither.")
    place = f"Pinecone index {chosen.pinecone_index_name}" if chosen.pinecone_api_key else f"on disk in {chosen.home}"
    held = ", ".join(f"{summary.name} ({summary.files} files)" for summary in collections())
    note = ". The graphs answer from the samples." if name_in_use(None) == SAMPLE else ""
    return f"{place}: {held or 'no collections yet'}{note}"


def scans() -> str:
    """Tesseract is optional, so it is not a failure if it is missing."""
    installed = ", ".join(tesseract.languages() or ())
    if hint := tesseract.install_hint():
        return f"not read (Tesseract has only {installed}). {hint}" if installed else f"not read. {hint}"
    return f"read by Tesseract, in Korean and English. It has: {installed}"


def menu() -> str:
    read = current_menu()
    advice = "; `hansang menu check` lists what to look at" if read.problems else ""
    return f"{settings().menu or 'the sample'}: {len(read.dishes)} dishes{advice}"


def tools() -> str:
    return tools_checkup()


def tracing() -> str:
    if not tracing_is_on():
        return "off. It is on when LANGSMITH_API_KEY is set, unless a switch such as LANGSMITH_TRACING is false."
    client = langsmith.Client(auto_batch_tracing=False, retry_config=Retry(0), timeout_ms=10_000)
    try:
        list(client.list_projects(limit=1))
    except LangSmithAuthError:
        raise SettingsError("LangSmith rejected the key. Check LANGSMITH_API_KEY.") from None
    except LangSmithError:
        raise SettingsError(
            "LangSmith can't be reached, or refused the request. Check the network and LANGSMITH_ENDPOINT."
        ) from None
    text = "without" if settings().hide_trace_text else "with"
    return f"on, to the project {get_tracer_project()}, {text} inputs and outputs"


def access() -> str:
    if settings().api_key:
        return "locked: callers need HANSANG_API_KEY or a guest token"
    return "open under `langgraph dev` on this machine. Any other server refuses callers until HANSANG_API_KEY is set."
