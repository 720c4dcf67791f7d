"""The waiter that serves a published menu, and who may talk to it."""

from collections.abc import Mapping
from typing import Any

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.errors import NotFoundError
from langgraph_sdk.schema import Assistant

from ...menu.published import assistant_id
from ...settings import settings
from ..access.assistants import WAITER, Audience, all_assistants, may_talk_to

UNTITLED = "Hansang"
GIVEN_TITLE = "menu_title"
"""A metadata key for the name that we gave an assistant. If its name differs, the owner has renamed it."""
CLOSED = "closed_with_menu"
"""A metadata key for the groups that an assistant had before its menu was removed."""


async def audience_of(client: LangGraphClient, name: str) -> Audience | None:
    """Who may use the menu's link while the menu is served. None if it has no assistant."""
    if (assistant := await _assistant(client, name)) is None:
        return None
    metadata = _metadata(assistant) | _reopening(assistant)
    if (groups := metadata.get("groups")) is not None:
        return "groups" if groups else "nobody"
    is_open = metadata.get("public") is True or await may_talk_to(assistant_id(name), client, settings())
    return "everyone" if is_open else "nobody"


async def serve(client: LangGraphClient, name: str, title: str, *, public: bool) -> None:
    """Create the menu's assistant if needed. What the owner has set on it stays, unless `public` asks to open it."""
    title, opening = title or UNTITLED, {"public": True} if public else {}
    for other in await _serving(client, name):
        if reopening := _reopening(other):
            await client.assistants.update(other["assistant_id"], metadata=reopening)
    if (assistant := await _assistant(client, name)) is None:
        await client.assistants.create(
            WAITER,
            # Aegra allows one assistant for each configuration, and the owner may have made one for this menu too.
            {"tags": ["published-menu"]},
            assistant_id=assistant_id(name),
            name=title,
            context={"menu": name},
            metadata={GIVEN_TITLE: title, **opening},
        )
    elif assistant["name"] != title and not _was_renamed(assistant):
        await client.assistants.update(assistant_id(name), name=title, metadata={GIVEN_TITLE: title, **opening})
    elif opening:
        await client.assistants.update(assistant_id(name), metadata=opening)


async def close(client: LangGraphClient, name: str) -> None:
    """Close each waiter of this menu to all guests. Deleting them would lose who they were open to."""
    for assistant in await _serving(client, name):
        if (groups := _metadata(assistant).get("groups")) != []:
            await client.assistants.update(
                assistant["assistant_id"], metadata={"groups": [], CLOSED: {"groups": groups}}
            )


def _was_renamed(assistant: Assistant) -> bool:
    return assistant["name"] != _metadata(assistant).get(GIVEN_TITLE)


def _reopening(assistant: Assistant) -> dict[str, Any]:
    """Return the metadata that undoes `close`, or {} if it did not close this assistant."""
    match _metadata(assistant):
        case {"groups": groups, **others} if isinstance(closed := others.get(CLOSED), Mapping):
            # If the owner has given it groups since then, they are kept.
            return {"groups": closed.get("groups") if groups == [] else groups, CLOSED: None}
    return {}


async def _serving(client: LangGraphClient, name: str) -> list[Assistant]:
    waiters = (assistant for assistant in await all_assistants(client) if assistant["graph_id"] == WAITER)
    return [
        waiter for waiter in waiters if isinstance(context := waiter["context"], dict) and context.get("menu") == name
    ]


async def _assistant(client: LangGraphClient, name: str) -> Assistant | None:
    try:
        return await client.assistants.get(assistant_id(name))
    except NotFoundError:
        return None


def _metadata(assistant: Assistant) -> dict[str, Any]:
    return dict(assistant["metadata"] or {})
