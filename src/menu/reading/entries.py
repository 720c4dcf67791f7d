"""The entries and messages that are collected while a menu's files are read."""

from dataclasses import dataclass, field

from ...errors import MenuError
from ..model import Price
from .attributes import DishAttributes

MAX_ENTRIES = 20_000


@dataclass(slots=True)
class RawEntry:
    """A dish as one row lists it. The entries of one dish are later merged into a `Dish`."""

    place: str
    names: list[str]
    table: int = 0
    id: str = ""
    categories: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Notes about this dish or its section that are on rows of their own."""
    details: list[tuple[str, str]] = field(default_factory=list)
    prices: list[tuple[Price, str]] = field(default_factory=list)
    """Each price with its currency, or with "" if the file names none."""
    attributes: DishAttributes = field(default_factory=DishAttributes)
    is_struck: bool = False
    hidden: bool = False
    """Whether it is from a hidden sheet, row or column. Such an entry can only add allergens to a dish."""
    is_from_plain_sheet: bool = False
    """Whether it is from the plain sheet, where every row with a name is a dish."""

    @property
    def is_priced_on_request(self) -> bool:
        return "Price" in dict(self.details)


@dataclass
class ReadResults:
    entries: list[RawEntry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def add(self, entry: RawEntry) -> None:
        if len(self.entries) == MAX_ENTRIES:
            raise MenuError(f"{entry.place}: the menu is past the limit of {MAX_ENTRIES:,} rows of dishes.")
        self.entries.append(entry)


def quoted(text: str) -> str:
    flat = " ".join(text.split())
    return f'"{flat if len(flat) <= 60 else flat[:59] + "…"}"'


def and_more(count: int) -> str:
    return f" and {count:,} more" if count else ""
