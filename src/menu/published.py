"""How a menu is kept in a deployment's store.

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
from .model import Menu
from .options import find_zone
from .reading.upgrading import from_format_1, from_format_2

FORMAT = 3
DEFAULT_NAME = "default"
SAMPLE_NAME = "sample"
"""Always means the bundled menu."""
STAMPS = ("menus", "stamps")
CONTENTS = ("menus", "contents")

Item = tuple[tuple[str, ...], dict[str, Any]]


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,64}", name):
        raise MenuError(f"{name[:80]!r} can't name a menu. Use up to 64 letters, digits, hyphens and underscores.")
    if name == SAMPLE_NAME:
        raise MenuError(f"The name {name!r} is kept for the bundled menu. Choose another.")
    return name


def assistant_id(name: str) -> str:
    """Of the waiter that serves this menu. Printed links hold it, so the rule must never change."""
    return str(uuid5(NAMESPACE_URL, f"hansang:menu:{name}"))


def contents_of(menu: Menu) -> dict[str, Any]:
    dumped = menu.model_dump(mode="json", exclude_defaults=True)
    return {"format": FORMAT, "edition": hashlib.sha256(json.dumps(dumped).encode()).hexdigest(), "menu": dumped}


def items_for(menu: Menu) -> list[Item]:
    return items_holding(contents_of(menu))


def items_holding(contents: dict[str, Any]) -> list[Item]:
    """Namespaces and values, in the order to write them: a stamp must never announce contents that aren't there."""
    return [(CONTENTS, contents), (STAMPS, {key: contents.get(key) for key in ("format", "edition")})]


def menu_from(name: str, stored: Mapping[str, Any]) -> Menu:
    version = stored.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise FormatError(f"The menu {name!r} was published by a later release of Hansang. Upgrade this deployment.")
    try:
        menu = Menu.model_validate(stored.get("menu"))
    except ValidationError:
        raise MenuError(f"The published menu {name!r} is damaged. Publish it again.") from None
    find_zone(menu.timezone)  # now, in this thread, so that no turn reads the disk on the event loop
    if version != FORMAT:
        menu = from_format_2(menu if version == 2 else from_format_1(menu))
    # This release's word tables may know more than those that the menu was published with.
    return menu.model_copy(update={"dishes": with_inferred_marks(menu.dishes, menu.notes)})
