"""Gets an assistant's input and output schemas from a LangGraph server."""

from typing import Any
from uuid import UUID

from httpx import HTTPStatusError
from langgraph_sdk.client import LangGraphClient


async def schemas_of(assistant: str, client: LangGraphClient) -> dict[str, Any]:
    """Return the schemas for an assistant id or graph name, or {} if the server refuses. A run then shows why."""
    try:
        if not _is_an_id(assistant):
            found = await client.assistants.search(graph_id=assistant, limit=1)
            if not found:
                return {}
            assistant = found[0]["assistant_id"]
        return dict(await client.assistants.get_schemas(assistant))
    except HTTPStatusError:
        return {}


def _is_an_id(name: str) -> bool:
    try:
        UUID(name)
    except ValueError:
        return False
    return True
