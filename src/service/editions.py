"""The editions of a restaurant's menu: the one that is served, and the earlier ones that a rollback can restore.

The served one is where `menu/published.py` says. Earlier releases wrote there directly, so it may have no history yet.
Callers change one restaurant's editions one at a time.
"""

from datetime import UTC, datetime
from typing import Any

from langgraph.store.base import BaseStore

from ..menu import published
from .records import Record, digest, items_in

HISTORIES = ("menus", "histories")
KEPT = ("menus", "kept")
MOST_EDITIONS = 10

StoredMenu = dict[str, Any]


class Edition(Record):
    id: str
    at: datetime
    """When it was published."""
    title: str
    """The restaurant's name, if the menu gives it."""
    dishes: int
    replaced: str | None = None


class History(Record):
    editions: tuple[Edition, ...] = ()
    """The latest edition comes first."""
    last_served: str | None = None
    is_served: bool = False

    def find(self, edition_id: str | None) -> Edition | None:
        return next((edition for edition in self.editions if edition.id == edition_id), None)

    @property
    def served(self) -> Edition | None:
        return self.find(self.last_served) if self.is_served else None

    @property
    def previous(self) -> Edition | None:
        """The edition that the served one replaced, or else the one that was removed."""
        return self.find(self.served.replaced if self.served else self.last_served)

    def serving(self, edition: Edition) -> "History":
        others = (other for other in self.editions if other.id != edition.id)
        return History(editions=(edition, *others), last_served=edition.id, is_served=True)


async def names(store: BaseStore) -> list[str]:
    """Return the names of the menus that are served."""
    return sorted(item.key for item in await items_in(store, published.STAMPS))


async def history_of(store: BaseStore, name: str) -> History:
    item, stamp = await store.aget(HISTORIES, digest(name)), await store.aget(published.STAMPS, name)
    history = History.model_validate(item.value) if item else History()
    if stamp is None:
        return history.model_copy(update={"is_served": False})
    served = str(stamp.value.get("edition"))
    if history.find(served):
        return history.model_copy(update={"last_served": served, "is_served": True})
    contents = await store.aget(published.CONTENTS, name)
    return history.serving(_edition(served, contents.value if contents else {}, stamp.updated_at, history.last_served))


async def contents_of(store: BaseStore, name: str, edition_id: str) -> StoredMenu:
    """Return an edition in the format that it was stored in, or an empty dict if it is gone."""
    item = await store.aget(KEPT, digest(name, edition_id)) or await store.aget(published.CONTENTS, name)
    return item.value if item and item.value.get("edition") == edition_id else {}


async def publish(store: BaseStore, name: str, contents: StoredMenu, *, is_rollback: bool = False) -> None:
    """Serve an edition. A rollback does not reorder the history, so a second rollback goes further back."""
    history, edition_id = await _kept_history(store, name), contents["edition"]
    await store.aput(KEPT, digest(name, edition_id), contents, index=False)
    if not (is_rollback or (history.served and history.served.id == edition_id)):
        replaced = history.last_served if history.last_served != edition_id else None
        history = history.serving(_edition(edition_id, contents, datetime.now(UTC), replaced))
    # The edition that this replaces is kept however old it is.
    needed = (edition_id, (history.find(edition_id) or history.editions[0]).replaced)
    dropped = sorted(history.editions, key=lambda edition: edition.id not in needed)[MOST_EDITIONS:]
    kept = tuple(edition for edition in history.editions if edition not in dropped)
    await store.aput(HISTORIES, digest(name), History(editions=kept, last_served=edition_id).stored(), index=False)
    for namespace, value in published.items_holding(contents):
        await store.aput(namespace, name, value, index=False)
    for edition in dropped:
        await store.adelete(KEPT, digest(name, edition.id))


async def remove(store: BaseStore, name: str) -> None:
    """Stop serving a menu. Its editions are kept, so that this can be undone."""
    await store.aput(HISTORIES, digest(name), (await _kept_history(store, name)).stored(), index=False)
    for namespace in (published.STAMPS, published.CONTENTS):
        await store.adelete(namespace, name)


async def _kept_history(store: BaseStore, name: str) -> History:
    """Keep a copy of the served edition for a later rollback, and return the history."""
    history = await history_of(store, name)
    if served := history.served:
        await store.aput(KEPT, digest(name, served.id), await contents_of(store, name, served.id), index=False)
    return history


def _edition(edition_id: str, contents: StoredMenu, at: datetime, replaced: str | None) -> Edition:
    """Describe an edition without validating it, so that a damaged menu can still be listed and replaced."""
    match contents:
        case {"menu": {"facts": {"name": dict(names)}}}:
            title = str(next(iter(names.values()), ""))
        case _:
            title = ""
    match contents:
        case {"menu": {"dishes": list(dishes)}}:
            count = len(dishes)
        case _:
            count = 0
    return Edition(id=edition_id, at=at, title=title, dishes=count, replaced=replaced)
