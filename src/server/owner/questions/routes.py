"""The routes under /owner/questions."""

import asyncio
from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import APIRouter, Depends, Query, Request, Response
from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Thread
from pydantic import BaseModel

from ... import engine
from ...access.assistants import SIMULATOR, all_assistants
from ...access.refusal import Refusal
from .conversations import BATCH, conversations_in, threads_used
from .listing import Asked, QuestionGroup, grouped, shortened
from .scenario import scenario_file
from .spreadsheet import csv_of
from .turns import LoggedTurn

router = APIRouter()

MOST_DAYS = 31
NOT_CACHED = {"Cache-Control": "no-store"}


class QuestionFilter(BaseModel):
    day: date | None = None
    """The last day to list. The default is today."""
    days: Annotated[int, Query(ge=1, le=MOST_DAYS)] = 1
    zone: Annotated[str, Query(max_length=64)] = "UTC"
    assistant: UUID | None = None


class Questions(BaseModel):
    groups: list[QuestionGroup]
    assistants: dict[str, str]
    """Names, by id."""


def _client(request: Request) -> LangGraphClient:
    return engine.own_client(request.app)


EngineClient = Annotated[LangGraphClient, Depends(_client)]


@router.get("/questions")
async def questions(wanted: Annotated[QuestionFilter, Query()], client: EngineClient) -> Questions:
    """What was asked, with long texts cut short."""
    groups = await _groups(wanted, await _zone(wanted.zone), client)
    for asked in (asked for group in groups for asked in group.asked):
        asked.question, asked.reply = shortened(asked.question), asked.reply and shortened(asked.reply)
    return Questions(groups=groups, assistants=await _names(client))


@router.get("/questions.csv")
async def questions_as_csv(wanted: Annotated[QuestionFilter, Query()], client: EngineClient) -> Response:
    zone = await _zone(wanted.zone)
    table = await asyncio.to_thread(csv_of, await _groups(wanted, zone, client), await _names(client), zone)
    return Response(table, media_type="text/csv", headers=_download("questions.csv"))


@router.get("/conversations/{thread_id}")
async def conversation(thread_id: UUID, client: EngineClient) -> list[LoggedTurn]:
    return (await _conversation(thread_id, client))[1]


@router.get("/conversations/{thread_id}/scenario")
async def scenario(thread_id: UUID, client: EngineClient) -> Response:
    """A file for `hansang simulate`."""
    thread, turns = await _conversation(thread_id, client)
    runs = await client.runs.list(thread["thread_id"], limit=1)
    name, graph = f"conversation-{thread_id.hex[-8:]}", (thread["metadata"] or {})["graph_id"]
    text = await asyncio.to_thread(scenario_file, name, graph, engine.context_of(runs[0]) if runs else {}, turns)
    return Response(text, media_type="application/yaml", headers=_download(f"{name}.yaml"))


async def _groups(wanted: QuestionFilter, zone: ZoneInfo, client: LangGraphClient) -> list[QuestionGroup]:
    try:
        end = datetime.combine(wanted.day or datetime.now(zone).date(), time(), zone) + timedelta(1)
        start = end - timedelta(wanted.days)
    except OverflowError:
        raise Refusal("bad_input", "day: that is outside the calendar.") from None
    threads = await threads_used(start, end, wanted.assistant, client)
    found: list[Asked] = []
    for at in range(0, len(threads), BATCH):
        found += (
            Asked(thread=each.thread, assistant=each.assistant, **dict(turn))
            for each in await conversations_in(threads[at : at + BATCH], client)
            for turn in each.turns
            if turn.is_listed and start <= turn.at < end
        )
    return await asyncio.to_thread(grouped, found)


async def _conversation(thread_id: UUID, client: LangGraphClient) -> tuple[Thread, list[LoggedTurn]]:
    gone = Refusal("not_found", "There is no such conversation. It may have expired, or been deleted.")
    try:
        thread = await client.threads.get(str(thread_id))
    except NotFoundError:
        raise gone from None
    [found] = await conversations_in([thread], client)
    if not found.turns:
        raise gone
    return thread, found.turns


async def _zone(name: str) -> ZoneInfo:
    try:
        return await asyncio.to_thread(ZoneInfo, name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad_input", f"zone: {name!r} is not a time zone. Give one such as Asia/Seoul.") from None


async def _names(client: LangGraphClient) -> dict[str, str]:
    found = await all_assistants(client)
    return {each["assistant_id"]: each["name"] for each in found if each["graph_id"] != SIMULATOR}


def _download(name: str) -> dict[str, str]:
    return NOT_CACHED | {"Content-Disposition": f'attachment; filename="{name}"'}
