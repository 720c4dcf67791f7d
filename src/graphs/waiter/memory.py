"""What guests have told us, kept across threads in the LangGraph store.

Each allergy or preference is an item of its own, and a turn writes only what it changed. So two threads at once can't
overwrite each other, and an old thread never brings back what was taken back in another.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from langgraph.store.base import BaseStore, PutOp, SearchItem

from ...errors import FormatError
from ...menu.guest import Guest

FORMAT = 1
RENEW_AFTER = timedelta(days=1)
_PAGE = 200


def namespace_of(guest_id: str) -> tuple[str, str]:
    return "guests", _digest(guest_id)


@dataclass(frozen=True)
class Memory:
    store: BaseStore
    guest_id: str

    async def recall(self) -> Guest:
        items = await self._items()
        if any(item.value["format"] > FORMAT for item in items):
            raise FormatError("This guest's memory was written by a later release of Hansang. Upgrade to open it.")
        # Memories expire by their last write, and a regular's allergy must not lapse.
        due = datetime.now(UTC) - RENEW_AFTER
        await self._write({item.key: item.value for item in items if item.updated_at.timestamp() < due.timestamp()})
        fields = defaultdict(list)
        for item in sorted(items, key=lambda item: json.dumps(item.value["item"])):
            fields[item.value["field"]].append(item.value["item"])
        return Guest.model_validate(fields)

    async def change(self, added: Guest, taken_back: Guest) -> None:
        await self._write({key: None for key, _ in _notes(taken_back)} | dict(_notes(added)))

    async def _items(self) -> list[SearchItem]:
        items: list[SearchItem] = []
        while True:
            page = await self.store.asearch(namespace_of(self.guest_id), limit=_PAGE, offset=len(items))
            items += page
            if len(page) < _PAGE:
                return items

    async def _write(self, values: dict[str, dict[str, Any] | None]) -> None:
        if values:
            namespace = namespace_of(self.guest_id)
            await self.store.abatch([PutOp(namespace, key, value, index=False) for key, value in values.items()])


def _notes(guest: Guest) -> Iterator[tuple[str, dict[str, Any] | None]]:
    for field, items in guest.model_dump(mode="json").items():
        for item in items:
            # Keys show in logs and URLs, and allergies are health data.
            yield _digest(json.dumps([field, item])), {"format": FORMAT, "field": field, "item": item}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
