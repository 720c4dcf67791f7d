"""Guests' thumbs up and down. A record names the reply and holds none of the conversation's words."""

import uuid
from collections.abc import Sequence
from typing import Literal

from langgraph.store.base import BaseStore, GetOp, Item
from pydantic import Field

from .records import Record, delete_items, digest, items_in

FEEDBACK = ("service", "feedback")

Rating = Literal["up", "down"]
ReplyId = tuple[str, str]
"""The ids of a thread and of a message in it."""


class Feedback(Record):
    id: uuid.UUID = Field(default_factory=uuid.uuid4)
    """The feedback in LangSmith has the same id."""
    thread: str
    message: str
    rating: Rating
    guest: str | None = None
    """A digest of the guest's id."""


async def of_replies(store: BaseStore, replies: Sequence[ReplyId]) -> dict[ReplyId, Feedback]:
    items = await store.abatch([GetOp(FEEDBACK, digest(*reply)) for reply in replies]) if replies else []
    found = (Feedback.model_validate(item.value) for item in items if isinstance(item, Item))
    return {(feedback.thread, feedback.message): feedback for feedback in found}


async def rate(
    store: BaseStore, reply: ReplyId, rating: Rating | None, guest_id: str | None
) -> tuple[Feedback | None, Feedback | None]:
    """Replace the reply's rating, or withdraw it. Return the feedback before and after."""
    before = (await of_replies(store, [reply])).get(reply)
    if rating is None:
        await store.adelete(FEEDBACK, digest(*reply))
        return before, None
    first = Feedback(thread=reply[0], message=reply[1], rating=rating, guest=guest_id and digest(guest_id))
    after = (before or first).model_copy(update={"rating": rating})
    await store.aput(FEEDBACK, digest(*reply), after.stored(), index=False)
    return before, after


async def erase(store: BaseStore, guest_id: str) -> int:
    """Delete this guest's feedback, also that on threads which are gone. Return how many records were deleted."""
    return await delete_items(store, await items_in(store, FEEDBACK, guest=digest(guest_id)))
