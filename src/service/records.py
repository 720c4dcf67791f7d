"""What the stored records have in common."""

import hashlib
import json
from itertools import count
from typing import Any

from langgraph.store.base import BaseStore, SearchItem
from pydantic import model_validator

from ..errors import FormatError
from ..menu.model import Frozen

FORMAT = 1
PAGE = 1000


class Record(Frozen):
    format: int = FORMAT

    @model_validator(mode="before")
    @classmethod
    def _of_a_known_format(cls, stored: Any) -> Any:
        if isinstance(stored, dict) and stored.get("format", FORMAT) > FORMAT:
            raise FormatError(f"A {cls.__name__} was stored by a later release of Hansang. Upgrade to open it.")
        return stored

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def digest(*parts: str) -> str:
    """Hash names into a key or namespace. Plain names would show in logs, and one could be a prefix of another."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


async def items_in(store: BaseStore, prefix: tuple[str, ...], **where: Any) -> list[SearchItem]:
    """Return all the items in or under a namespace whose fields have these values."""
    found: dict[tuple[str, ...], SearchItem] = {}
    for offset in count(0, PAGE):
        page = await store.asearch(prefix, filter=where or None, limit=PAGE, offset=offset)
        # Postgres matches a prefix as text, so "guests" would also find "guests_book".
        found |= {(*item.namespace, item.key): item for item in page if item.namespace[: len(prefix)] == prefix}
        if len(page) < PAGE:
            break
    return list(found.values())


async def delete_items(store: BaseStore, items: list[SearchItem]) -> int:
    for item in items:
        await store.adelete(item.namespace, item.key)
    return len(items)
