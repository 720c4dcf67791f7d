"""Works out a column's role from its heading, and recognises header rows."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from rapidfuzz import fuzz, process

from ... import words
from ...text.korean import HANGUL
from ...text.phrases import Phrases, replaced
from ..allergens import ALLERGENS
from ..model import Level
from .attributes import allergen_names, free_of, named_in, says_no_allergens
from .phrases import AMBIGUOUS_MARKS, heading_words, is_heading_word, mark_kind, phrases_of, spaced, unbracketed
from .prices import amounts_in, currency_in, is_price, without_currency
from .sheets import Row

Role = Literal[
    "name", "price", "cost", "currency", "size", "category", "description", "extras", "detail", "id",
    "allergens", "may_contain", "free_from", "allergen", "without", "level", "tags", "vegetarian", "vegan",
    "non_vegetarian", "spicy", "sold_out", "available", "ignore", "unknown",
]  # fmt: skip
"""`allergens`, `may_contain` and `free_from` hold lists. `allergen` and `without` hold a mark for the allergen in
their heading, as under "Milk" and "Dairy free"."""

ALLERGEN_ROLES: tuple[Role, ...] = ("allergens", "may_contain", "free_from", "allergen", "without")
CORE_ROLES = ("name", "price", "cost", "description", "category", "allergens")
HEADER_SEARCH_ROWS = 30


@dataclass(frozen=True)
class Column:
    heading: str
    role: Role = "unknown"
    is_known: bool = False
    """Whether every word of the heading is known, so that it can't be a dish with such a word in its name."""
    label: str = ""
    """A price column's size."""
    allergens: frozenset[str] = frozenset()
    level: Level = "contains"
    foreign: bool = False
    """Whether the column is in a language other than Korean or English."""
    is_explicit: bool = False
    """Whether the role comes from the heading or from menu.toml, and was not inferred from the cells."""
    is_unknown_allergen: bool = False
    """Whether it is a column of an allergen chart with an unknown heading."""


@cache
def _role_words() -> dict[Role, Phrases[str]]:
    return {role: phrases_of(phrases) for role, phrases in words.load("menu_headings")["roles"].items()}


@lru_cache(maxsize=8192)
def column_for(heading: str) -> Column:
    if not heading or len(heading) > 200 or is_placeholder(heading):
        return Column("")
    text = spaced(heading)
    roles, rest = _roles_in(spaced(without_currency(unbracketed(heading).split("\n")[0])))
    role = next(iter(roles or _roles_in(text)[0]), None)
    if column := _allergen_column(heading, role):
        return column
    if (role in (None, "price", "cost", "extras") or heading[0].isdigit()) and (label := _size_in(heading)):
        return Column(heading, "price", is_known=role in ("price", "cost") and not rest, label=label)
    if role is None:
        if heading == "#":
            return Column(heading, "id", is_known=True)
        if currency_in(heading) and not rest and not is_price(heading):
            return Column(heading, "price", is_known=True)
        return Column(heading)
    if role in ("vegan", "vegetarian", "available", "sold_out"):
        # "Vegan option" and "Available for delivery" don't say that a dish is vegan or sold out.
        if rest or (role == "available" and not {"vegan", "vegetarian"}.isdisjoint(roles)):
            return Column(heading)
        role = "vegetarian" if "vegetarian" in roles else role
    foreign = bool(heading_words("other_languages").find(text))
    return Column(heading, role, is_known=bool(roles) and not rest, foreign=foreign)


def _roles_in(text: str) -> tuple[list[Role], list[str]]:
    """Return the roles whose words are in a heading, and the heading's unknown words."""
    roles = []
    for role, phrases in _role_words().items():
        if matches := phrases.find(text):
            roles.append(role)
            text = replaced(text, matches, " ")
    for group in ("our_languages", "other_languages", "sizes"):
        if group != "sizes" or "price" in roles:
            text = heading_words(group).blanked(text)
    unknown = [word for word in text.split() if word != "명" and not is_heading_word(word, "filler")]
    return roles, [word for word in unknown if not (roles and word.isdigit() and len(word) == 1)]


def _allergen_column(heading: str, role: Role | None) -> Column | None:
    if role == "may_contain" and named_in(heading):
        return Column(heading, "allergen", is_known=True, allergens=named_in(heading), level="may_contain")
    if absent := free_of(heading):
        return Column(heading, "without", is_known=True, allergens=absent)
    if abbreviated := words.load("menu_marks")["abbreviations"].get(heading.lower()):
        return column_for(abbreviated)
    named = allergen_names(heading)
    # "Allergens (milk, egg, ...)" heads a list, and "Alcohol %" a number.
    if named and "%" not in heading and not (role == "allergens" and not named_in(unbracketed(heading))):
        return Column(heading, "allergen", is_known=True, allergens=named)
    return None


def _size_in(heading: str) -> str:
    """Return the size in a heading such as "Price (Large)", '12"' or "Half", or an empty string."""
    text = without_currency(heading) if currency_in(heading) else heading
    for role in ("price", "cost"):
        text = replaced(text.replace("_", " "), _role_words()[role].find(text.lower()), " ")
    label = " ".join(re.sub(r"[()\[\]:]", " ", text).split()).strip(" -/")
    return label if is_size(label) else ""


@lru_cache(maxsize=4096)
def is_size(text: str) -> bool:
    if len(text) > 24 or amounts_in(text) or (len(text) == 1 and mark_kind(text)):
        return False
    parts = spaced(unbracketed(text)).split()
    is_measure = bool(parts) and parts[0].isdigit() and len(parts) < 3
    return is_measure or is_heading_word(text, "sizes") or all(is_heading_word(part, "sizes") for part in parts or [""])


def is_header(row: Row, first: bool) -> bool:
    """Return whether a row is a header. The `first` header of a sheet needs less evidence than a later one."""
    cells = row.filled
    if not first and any(mark_kind(cell) or cell[-1].isdigit() or cell[0] in "$€£₩" for cell in cells if cell != "No"):
        return False
    if any(len(cell) > 5 and says_no_allergens(cell) and cell.lower().startswith("no ") for cell in cells):
        return False
    columns = [column_for(cell) for cell in cells]
    core = {column.role for column in columns if column.is_known and column.role in CORE_ROLES}
    if numbers := [cell for cell in cells if is_price(cell)]:
        # Allergens are also headed by their numbers.
        return first and "name" in core and all(cell.isdecimal() and int(cell) < 30 for cell in numbers)
    if len(cells) == 1:
        return core == {"allergens"} and not row.cells[0]
    allergens = sum(column.role in ("allergen", "without") for column in columns)
    sizes = sum(map(is_size, cells))
    if len(core) > 1 or "price" in core or ("name" in core and sizes > 1):
        return True
    if not first:
        return allergens > 3 and len({column.allergens for column in columns}) > 4 and not any("," in c for c in cells)
    if allergens > 2 or sizes > 1:
        return "name" in core or not any(mark_kind(cell) in AMBIGUOUS_MARKS for cell in cells)
    return "allergens" in core or (bool(core) and sum(column.is_known for column in columns) > 1)


def gives_dishes_by_number(row: Row) -> bool:
    """Return whether a row is a header such as "Dish ID | Allergens", which has no column for names."""
    first, *others = row.filled
    is_dish_number = column_for(first).role == "id" and "name" in _roles_in(spaced(first))[0]
    return is_dish_number and all(column_for(cell).role != "name" for cell in others)


def is_placeholder(heading: str) -> bool:
    found = re.fullmatch(r"(\D+?) ?\d+", spaced(heading))
    return bool(found and is_heading_word(found[1], "placeholders"))


def is_language(heading: str) -> bool:
    text = spaced(heading).removesuffix("명")
    return is_heading_word(text, "our_languages") or is_heading_word(text, "other_languages")


def misspelt_allergens(heading: str) -> frozenset[str]:
    """Return the allergens that an unknown heading most likely means: "Glutten", "Apork", "Nuts from trees"."""
    near = process.extractOne(spaced(heading), sorted(ALLERGENS), scorer=fuzz.ratio, score_cutoff=80)
    return frozenset([near[0]]) if near and not HANGUL.search(heading) else named_in(heading)
