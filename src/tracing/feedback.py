"""Guests' ratings as feedback on LangSmith's traces. One thread sends them in order, so no request waits for it."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from queue import Full, Queue
from uuid import UUID

import langsmith
from langsmith.utils import LangSmithError, LangSmithNotFoundError, get_tracer_project

from .configuration import Trace, tracing_is_on

logger = logging.getLogger(__name__)

KEY = "user_score"
MOST_WAITING = 1000
ATTEMPTS = 3
"""A rating can arrive before its trace does."""


@dataclass(frozen=True)
class Score:
    id: UUID
    trace: Trace
    value: int | None
    """`None` withdraws it."""
    is_new: bool


def send_score(score: Score) -> None:
    if not tracing_is_on():
        return
    try:
        _waiting().put_nowait(score)
    except Full:
        logger.warning("A rating was not sent to LangSmith: %d are waiting for it already.", MOST_WAITING)


@cache
def _waiting() -> Queue[Score]:
    waiting = Queue[Score](MOST_WAITING)
    threading.Thread(target=_keep_sending, args=(waiting,), name="hansang-scores", daemon=True).start()
    return waiting


def _keep_sending(waiting: Queue[Score]) -> None:
    client = langsmith.Client(auto_batch_tracing=False)
    while True:
        score = waiting.get()
        try:
            _send(score, client)
        except LangSmithError as error:
            logger.warning("A rating was not sent to LangSmith: %s", type(error).__name__)
        except Exception:
            # The thread must outlive it, or no later rating would be sent.
            logger.exception("A rating was not sent to LangSmith.")


def _send(score: Score, client: langsmith.Client) -> None:
    if score.value is None:
        with suppress(LangSmithNotFoundError):
            client.delete_feedback(score.id)
        return
    if not score.is_new:
        # LangSmith may have been down for the first one.
        with suppress(LangSmithNotFoundError):
            client.update_feedback(score.id, score=score.value)
            return
    client.create_feedback(
        key=KEY,
        score=score.value,
        feedback_id=score.id,
        trace_id=score.trace["id"],
        start_time=datetime.fromisoformat(score.trace["start"]),
        session_id=client.read_project(project_name=get_tracer_project()).id,
        stop_after_attempt=ATTEMPTS,
        # Or a guest's tap would make LangSmith keep their conversation longer, at the owner's cost.
        extend_trace_retention=False,
    )
