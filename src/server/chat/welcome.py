"""The route that says what a document assistant's collection covers, without taking a turn."""

import logging

from fastapi import APIRouter, Request, Response
from langgraph_sdk.errors import NotFoundError
from pydantic import BaseModel

from ...errors import HansangError
from ...graphs.shared.context import Context
from ...graphs.shared.documents import collection_for
from ...reasoning.documents.welcome import coverage, example_questions
from ...search.threads import in_document_thread
from ...text.language import Language
from .. import engine
from ..access.assistants import graph_and_context
from ..access.guest_requests import WelcomeRequest
from ..access.refusal import Refusal, unavailable
from ..samples import DOCUMENT_GRAPHS

logger = logging.getLogger(__name__)
router = APIRouter()


class Welcome(BaseModel):
    coverage: str
    examples: list[str]


@router.post("/chat/welcome")
async def welcome(wanted: WelcomeRequest, request: Request, response: Response) -> Welcome:
    # For a guest, the gate has checked that the assistant is public.
    try:
        graph, options = await graph_and_context(wanted.assistant_id, engine.own_client(request.app))
    except NotFoundError:
        raise Refusal("not_found", "There is no such assistant.") from None
    if graph not in DOCUMENT_GRAPHS:
        raise Refusal("not_found", "Only a document assistant has a collection.")
    response.headers["Cache-Control"] = "no-store"
    try:
        return await in_document_thread(_welcome, Context.model_construct(**options), wanted.language)
    except HansangError as error:
        # The cause may name a path or a setting.
        logger.error("The collection can't be described: %s", error)
        raise unavailable() from None


def _welcome(context: Context, language: Language) -> Welcome:
    collection = collection_for(context)
    return Welcome(coverage=coverage(collection, language), examples=example_questions(collection, language))
