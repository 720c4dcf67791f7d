"""Replacing the causes of failures in what guests are sent. They name paths and settings, and stay with the owner."""

import json
import re
from contextlib import suppress
from typing import Any

from httpx import HTTPStatusError
from langgraph_sdk.client import LangGraphClient
from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send

from ... import words
from ...text.language import Language, language_of_message
from ..lost_messages import language_in, said_in
from .guest_requests import THREAD

_HOLDS_AN_ERROR = re.compile(rb'error(?:__|_message)?":\s*["{]')
_EVENT_END = re.compile(rb"(?<=\n\n)|(?<=\r\n\r\n)")
_ERROR_EVENT = re.compile(rb"^event: ?error\b", re.MULTILINE)
_DATA_LINES = re.compile(rb"(?:^data:.*\n)+", re.MULTILINE)


class WithoutCauses:
    """An ASGI `send` for one response to a guest."""

    def __init__(self, send: Send, route: str, client: LangGraphClient) -> None:
        self._send, self._route, self._client = send, route, client
        self._media_type, self._unsent = "", b""

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            self._media_type = headers.get("content-type", "").partition(";")[0]
            del headers["content-length"]
        elif message["type"] == "http.response.body":
            self._unsent += message.get("body", b"")
            message = {**message, "body": await self._take_complete(is_last=not message.get("more_body"))}
        await self._send(message)

    async def _take_complete(self, is_last: bool) -> bytes:
        """Return the part of the body that has arrived whole, with its causes replaced."""
        if self._media_type == "text/event-stream":
            events = _EVENT_END.split(self._unsent)
            self._unsent = b"" if is_last else events.pop()
            return b"".join([await self._event(event) for event in events])
        # White space before the body keeps the connection open while a run is awaited.
        if not is_last and self._unsent.strip():
            return b""
        body, self._unsent = self._unsent, b""
        if self._media_type == "application/json" and _HOLDS_AN_ERROR.search(body):
            return json.dumps(_without_causes(json.loads(body), await self._failure_message())).encode()
        return body

    async def _event(self, event: bytes) -> bytes:
        if not _ERROR_EVENT.search(event):
            return event
        data = json.dumps(_replacement({}, await self._failure_message())).encode()
        return _DATA_LINES.sub(lambda _: b"data: %s\n" % data, event)

    async def _failure_message(self) -> str:
        """Return the failure message, in the language of the thread's latest message or tap."""
        language: Language = "en"
        thread = re.search(THREAD, self._route)
        with suppress(HTTPStatusError):
            for run in reversed(await self._client.runs.list(thread["thread"], limit=3) if thread else []):
                for _, text in said_in(run):
                    language = language_of_message(text, language)
                language = language_in(run) or language
        return str(words.load("turn")["failed"][language])


def _without_causes(record: Any, message: str) -> Any:
    """Engines put a cause on a run's result, a run, a thread, and the tasks of a thread's state."""
    if isinstance(record, list):
        return [_without_causes(item, message) for item in record]
    if not isinstance(record, dict):
        return record
    is_an_engine_record = "thread_id" in record or "interrupts" in record
    causes = ("__error__", "error", "error_message") if is_an_engine_record else ("__error__",)
    inner = {key: _without_causes(record[key], message) for key in ("tasks", "output") if key in record}
    return record | inner | {key: _replacement(record[key], message) for key in causes if record.get(key)}


def _replacement(cause: object, message: str) -> object:
    return {"error": "TurnFailed", "message": message} if isinstance(cause, dict) else message
