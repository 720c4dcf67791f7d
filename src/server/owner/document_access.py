"""Who can read a collection: through the assistant that the owner's page makes for it, and through any other."""

import uuid
from typing import Annotated, Any, Self, cast

from langgraph_sdk.client import LangGraphClient
from langgraph_sdk.schema import Assistant
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from ...search.catalog import DEFAULT, folded
from ...settings import settings
from ..access.assistants import Audience, all_assistants, groups_of, public_assistants
from ..guests import GroupName
from ..samples import DOCUMENT_GRAPHS

GRAPH = "router_rag"


class Access(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=r"^\P{Cc}*$")]
    audience: Audience = "nobody"
    groups: list[GroupName] = Field([], max_length=50)

    @model_validator(mode="after")
    def _groups_go_with_their_audience(self) -> Self:
        if bool(self.groups) != (self.audience == "groups"):
            raise ValueError('Name groups if the audience is "groups", and only then.')
        return self


class CollectionAssistant(BaseModel):
    """An assistant that answers from the collection."""

    id: str
    title: str
    audience: Audience
    groups: list[str]
    is_own: bool = Field(description="The owner's page made it for this collection.")


async def assistants_of(collection: str, client: LangGraphClient) -> list[CollectionAssistant]:
    """Return the collection's own assistant, and every other on it that some guest can talk to."""
    open_to_all = {each.id for each in await public_assistants(client, settings())}
    found = []
    for assistant in await all_assistants(client):
        if _collection_of(assistant) != collection:
            continue
        is_graphs_default = (assistant["metadata"] or {}).get("created_by") == "system"
        id_, groups = assistant["graph_id" if is_graphs_default else "assistant_id"], groups_of(assistant)
        audience: Audience = "groups" if groups else "nobody"
        if id_ in open_to_all:
            audience = "everyone"
        is_own = id_ == _own_id(collection)
        if is_own or audience != "nobody":
            found.append(
                CollectionAssistant(id=id_, title=assistant["name"], audience=audience, groups=groups, is_own=is_own)
            )
    return found


async def set_access(collection: str, access: Access, client: LangGraphClient) -> None:
    """Set who may use the collection's assistant, and create it if needed."""
    # An empty list of groups closes it, even where the settings would open it.
    groups = None if access.audience == "everyone" else list(dict.fromkeys(access.groups))
    # Aegra allows one assistant for each configuration. The tag keeps this one apart from any that the owner made.
    made = await client.assistants.create(
        GRAPH,
        {"tags": ["owner-page"]},
        context={"collection": collection},
        metadata={"groups": []},
        assistant_id=_own_id(collection),
        if_exists="do_nothing",
    )
    await client.assistants.update(
        _own_id(collection),
        name=access.title,
        context={**_context_of(made), "collection": collection},
        metadata={"public": access.audience == "everyone", "groups": groups},
    )


async def close(collection: str, client: LangGraphClient) -> None:
    """Close the collection's assistant, so that a later collection with the same name does not start out open."""
    for assistant in await assistants_of(collection, client):
        if assistant.is_own:
            await client.assistants.update(assistant.id, metadata={"public": False, "groups": []})


def _own_id(collection: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"hansang:collection:{collection}"))


def _context_of(assistant: Assistant) -> dict[str, Any]:
    return cast(dict[str, Any], assistant["context"] or (assistant["config"] or {}).get("configurable") or {})


def _collection_of(assistant: Assistant) -> str | None:
    """Return the collection that an assistant searches. For the owner's own graphs, only the context can tell."""
    if assistant["graph_id"] in ("waiter", "user_simulator"):
        return None
    if named := _context_of(assistant).get("collection"):
        return folded(str(named))
    return DEFAULT if assistant["graph_id"] in DOCUMENT_GRAPHS else None
