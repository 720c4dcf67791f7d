"""The route that takes a guest's thumb up or down on a reply."""

from typing import Any

from fastapi import APIRouter, Request
from langgraph_sdk.errors import NotFoundError

from ...service import feedback
from ...tracing.feedback import Score, send_score
from .. import engine
from ..access.guest_requests import FeedbackRequest
from ..access.refusal import Refusal

router = APIRouter()

SCORES = {"up": 1, "down": 0, "none": None}


@router.post("/chat/feedback", status_code=204)
async def rate(given: FeedbackRequest, request: Request) -> None:
    # For a guest, the gate has checked that the thread is theirs.
    client = engine.own_client(request.app)
    try:
        thread = await client.threads.get(given.thread_id)
        values: Any = (await client.threads.get_state(given.thread_id))["values"] or {}
    except NotFoundError:
        raise Refusal("not_found", "There is no such thread.") from None
    replies = (message for message in values.get("messages", []) if message.get("type") == "ai")
    reply = next((each for each in replies if each.get("id") == given.message_id and not each.get("tool_calls")), None)
    if reply is None:
        raise Refusal("not_found", "This thread has no reply with that id.")
    before, after = await feedback.rate(
        await engine.store(),
        (given.thread_id, given.message_id),
        None if given.rating == "none" else given.rating,
        (thread["metadata"] or {}).get("guest"),
    )
    trace = reply.get("response_metadata", {}).get("turn", {}).get("trace")
    if trace and before != after and (record := after or before):
        send_score(Score(record.id, trace, SCORES[given.rating], is_new=before is None))
