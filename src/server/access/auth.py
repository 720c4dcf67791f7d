"""The `auth` of langgraph.json. Behind the gate, the engine itself keeps each guest to their own threads."""

from typing import Any

from langgraph_sdk import Auth

from .. import engine
from .callers import admitted

auth = Auth()


@auth.authenticate
async def authenticate(headers: dict[bytes, bytes]) -> dict[str, Any]:
    """The gate has read the credentials. If it is missing from the configuration, nobody gets in."""
    caller = admitted.get()
    if caller is None:
        raise Auth.exceptions.HTTPException(401, 'langgraph.json must name "hansang.server.app:app" as http.app.')
    identity = f"guest:{caller.guest_id}" if caller.guest_id else caller.role
    if engine.is_aegra():
        # Aegra walls identities off from each other: the owner would see no guest's thread, and no guest the owner's
        # assistants. So all share one, and `guest_id` tells them apart.
        identity = "hansang"
    return {"identity": identity, "permissions": [caller.role], "guest_id": caller.guest_id, "table": caller.table}


@auth.on
async def owner_only(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """Allow only the owner to use anything that has no handler below."""
    return "owner" in ctx.permissions


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> bool | dict[str, Any]:
    if "guest" in ctx.permissions:
        return {"guest": ctx.user.guest_id}  # type: ignore[attr-defined]
    return "owner" in ctx.permissions


@auth.on.assistants.read
async def assistant_of_a_run(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """Starting a run reads its assistant. The gate has checked that they may use it, and allows no other way."""
    return True
