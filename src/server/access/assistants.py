"""Which assistants guests may talk to."""

from itertools import count
from typing import Any, cast
from uuid import UUID

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Assistant
from pydantic import BaseModel

from ...settings import Settings

# One run of it makes many model calls.
NEVER_PUBLIC = "user_simulator"
WAITER = "waiter"
PAGE = 100


class PublicAssistant(BaseModel):
    id: str
    graph: str
    title: str | None


async def public_assistants(client: LangGraphClient, current: Settings) -> list[PublicAssistant]:
    found: list[Assistant] = []
    for offset in count(0, PAGE):
        found += await client.assistants.search(limit=PAGE, offset=offset, sort_by="created_at", sort_order="asc")
        if len(found) < offset + PAGE:
            break
    return [_described(assistant) for assistant in found if _is_public(assistant, current)]


async def may_talk_to(assistant_id: str, client: LangGraphClient, current: Settings) -> bool:
    """The id is a graph's name, or the UUID of an assistant that the owner made."""
    try:
        return _is_public(await client.assistants.get(str(UUID(assistant_id))), current)
    except NotFoundError:
        return False
    except ValueError:
        return assistant_id != NEVER_PUBLIC and _is_listed(assistant_id, current)


async def graph_and_context(assistant_id: str, client: LangGraphClient) -> tuple[str, dict[str, Any]]:
    try:
        assistant = await client.assistants.get(str(UUID(assistant_id)))
    except ValueError:
        return assistant_id, {}
    return assistant["graph_id"], cast(dict[str, Any], assistant["context"] or {})


async def is_a_waiter(assistant_id: str, client: LangGraphClient) -> bool:
    graph, _ = await graph_and_context(assistant_id, client)
    return graph == WAITER


def _is_public(assistant: Assistant, current: Settings) -> bool:
    is_marked = (assistant["metadata"] or {}).get("public") is True
    return assistant["graph_id"] != NEVER_PUBLIC and (is_marked or _is_listed(_described(assistant).id, current))


def _is_listed(name: str, current: Settings) -> bool:
    is_open = current.api_key is None
    return name in current.public_assistants or (is_open and not current.public_assistants)


def _described(assistant: Assistant) -> PublicAssistant:
    graph = assistant["graph_id"]
    if (assistant["metadata"] or {}).get("created_by") == "system":
        return PublicAssistant(id=graph, graph=graph, title=None)
    return PublicAssistant(id=assistant["assistant_id"], graph=graph, title=assistant["name"])
