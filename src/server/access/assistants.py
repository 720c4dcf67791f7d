"""Which assistants guests may talk to."""

import unicodedata
from collections.abc import Collection
from itertools import count
from typing import Any, Literal, cast
from uuid import UUID

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Assistant
from pydantic import BaseModel

from ...settings import Settings

SIMULATOR = "user_simulator"
"""It is never public, since one run of it makes many model calls."""
WAITER = "waiter"
PAGE = 100

Audience = Literal["everyone", "groups", "nobody"]


class PublicAssistant(BaseModel):
    id: str
    graph: str
    title: str | None


async def all_assistants(client: LangGraphClient) -> list[Assistant]:
    found: list[Assistant] = []
    for offset in count(0, PAGE):
        found += await client.assistants.search(limit=PAGE, offset=offset, sort_by="created_at", sort_order="asc")
        if len(found) < offset + PAGE:
            break
    return found


async def public_assistants(
    client: LangGraphClient, current: Settings, groups: Collection[str] = ()
) -> list[PublicAssistant]:
    """Return the assistants that are open to all guests, or to any of these groups."""
    return [_described(assistant) for assistant in await all_assistants(client) if _is_open(assistant, current, groups)]


async def may_talk_to(
    assistant_id: str, client: LangGraphClient, current: Settings, groups: Collection[str] = ()
) -> bool:
    """The id is a graph's name, or the UUID of an assistant that the owner made."""
    try:
        return _is_open(await client.assistants.get(str(UUID(assistant_id))), current, groups)
    except NotFoundError:
        return False
    except ValueError:
        # The owner may have given groups to the graph's own assistant.
        own = await client.assistants.search(metadata={"created_by": "system"}, limit=PAGE)
        return any(_is_open(assistant, current, groups) for assistant in own if assistant["graph_id"] == assistant_id)


async def graph_and_context(assistant_id: str, client: LangGraphClient) -> tuple[str, dict[str, Any]]:
    try:
        assistant = await client.assistants.get(str(UUID(assistant_id)))
    except ValueError:
        return assistant_id, {}
    return assistant["graph_id"], cast(dict[str, Any], assistant["context"] or {})


async def is_a_waiter(assistant_id: str, client: LangGraphClient) -> bool:
    graph, _ = await graph_and_context(assistant_id, client)
    return graph == WAITER


def _is_open(assistant: Assistant, current: Settings, groups: Collection[str]) -> bool:
    metadata = assistant["metadata"] or {}
    if assistant["graph_id"] == SIMULATOR:
        return False
    # Groups only ever narrow, so an assistant that was public before it got them is no longer.
    if metadata.get("groups") is not None:
        return any(name in groups for name in groups_of(assistant))
    return metadata.get("public") is True or _is_listed(_described(assistant).id, current)


def groups_of(assistant: Assistant) -> list[str]:
    allowed = (assistant["metadata"] or {}).get("groups")
    return [group_name(name) for name in (allowed if isinstance(allowed, list) else [allowed]) if isinstance(name, str)]


def group_name(given: str) -> str:
    """Normalize a group's name for comparison."""
    return unicodedata.normalize("NFC", given).strip().casefold()


def _is_listed(name: str, current: Settings) -> bool:
    is_open = current.api_key is None
    return name in current.public_assistants or (is_open and not current.public_assistants)


def _described(assistant: Assistant) -> PublicAssistant:
    graph = assistant["graph_id"]
    if (assistant["metadata"] or {}).get("created_by") == "system":
        return PublicAssistant(id=graph, graph=graph, title=None)
    return PublicAssistant(id=assistant["assistant_id"], graph=graph, title=assistant["name"])
