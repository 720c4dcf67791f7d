"""Stores menus in a deployment's store.

A menu is two items under its name: its contents, and a small stamp that says which edition is current. A turn reads
only the stamp, unless the edition has changed.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from pydantic import ValidationError

from ..errors import FormatError, MenuError
from .allergens import with_inferred_marks
from .hours import find_zone
from .model import Menu
from .reading.upgrading import from_format_1, from_format_2

FORMAT = 3
DEFAULT_NAME = "default"
SAMPLE_NAME = "sample"
"""This name always means the bundled menu."""
STAMPS = ("menus", "stamps")
CONTENTS = ("menus", "contents")

Item = tuple[tuple[str, ...], dict[str, Any]]


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,64}", name):
        raise MenuError(f"{name[:80]!r} can't name a menu. Use up to 64 letters, digits, hyphens and underscores.")
    if name == SAMPLE_NAME:
        raise MenuError(f"The name {name!r} is reserved for the bundled menu. Choose another.")
    return name


def assistant_id(name: str) -> str:
    """Return the id of the assistant that serves this menu. Printed links contain it, so it must never change."""
    return str(uuid5(NAMESPACE_URL, f"hansang:menu:{name}"))


def contents_of(menu: Menu) -> dict[str, Any]:
    dumped = menu.model_dump(mode="json", exclude_defaults=True)
    return {"format": FORMAT, "edition": hashlib.sha256(json.dumps(dumped).encode()).hexdigest(), "menu": dumped}


def items_holding(contents: dict[str, Any]) -> list[Item]:
    """Return namespaces and values in the order to write them. The contents must exist before the stamp does."""
    return [(CONTENTS, contents), (STAMPS, {key: contents.get(key) for key in ("format", "edition")})]


def menu_from(name: str, stored: Mapping[str, Any]) -> Menu:
    version = stored.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise FormatError(f"The menu {name!r} was published by a later release of Hansang. Upgrade this deployment.")
    try:
        menu = Menu.model_validate(stored.get("menu"))
    except ValidationError:
        raise MenuError(f"The published menu {name!r} is damaged. Publish it again.") from None
    find_zone(menu.timezone)  # Fills the cache, so that no turn reads the disk on the event loop.
    if version != FORMAT:
        menu = from_format_2(menu if version == 2 else from_format_1(menu))
    # This release's word files may know more foods than those that the menu was published with.
    return menu.model_copy(update={"dishes": with_inferred_marks(menu.dishes, menu.notes)})
