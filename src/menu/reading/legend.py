"""Finds a file's legend, which explains its marks and codes: "X = contains", "1.난류 2.우유", or a table of them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from ... import words
from .attributes import allergen_names, free_of, named_in, spelled_out
from .headings import gives_dishes_by_number
from .phrases import mark_key, mark_kind, says, says_only
from .prices import is_price
from .sheets import Row

LEVEL_MEANINGS = ("contains", "may_contain", "removable", "none")

_BULLETS = frozenset("*•·◦▪‣+●○■★>†")
_SYMBOL = r"[^\w\s,./;:=()\[\]&'\"|※-]\ufe0f?|ㅇ"
_CODE = rf"(?:{_SYMBOL}){{1,3}}|\d{{1,2}}[a-z]?|[A-Z]{{1,3}}\d?|[A-Z]?[a-z]|(?i:blank|empty)|빈칸|공란"
_DEFINED = re.compile(
    rf"(?<![\w'])[(\['\"]?(?:(?P<code>{_CODE})[)\]'\"]? ?(?:[=:)\]–]|[.-](?!\d)|means\b|indicates\b|denotes\b|[은는] )"
    r"|(?![$€£₩¥₹+]{1,2} ?\d)"  # a price
    rf"(?P<bare>{_SYMBOL}|(?:\d{{1,2}}[a-h]?|[A-Z]{{1,2}})(?= |[가-힣])))"
)


def meaning_of(text: str) -> str:
    """Return a legend's text as one of `LEVEL_MEANINGS` or as text for `parse_attributes`, or "" if it is neither."""
    text = text.strip(" \n,;/|.()[]=:-")
    if text in LEVEL_MEANINGS or allergen_names(text) or free_of(text):
        return text
    if any(says_only(text, kind) for kind in ("vegan", "vegetarian", "non_vegetarian", "spicy", "sold_out")):
        return text
    if len(text) > 80:
        return ""
    level = next((level for level in ("removable", "may_contain", "none", "contains") if says(text, level)), "")
    if level == "none" and says(text, "negation") and not says(text, "absence"):
        return "contains"  # "not suitable"
    if level and named_in(text):
        return text if level != "none" else ""
    return level or ("contains" if mark_kind(text) == "yes" else "")


def defined_in(text: str) -> dict[str, str]:
    """Return the marks that one cell or line defines."""
    text = spelled_out(text)
    starts = list(_DEFINED.finditer(text))
    if not starts:
        return {}
    ends = [*(following.start() for following in starts[1:]), len(text)]
    meanings = [
        (start, _meaning_for(start["code"] or start["bare"], text[start.end() : end]))
        for start, end in zip(starts, ends, strict=True)
    ]
    legend = {mark_key(start["code"] or start["bare"]): meaning for start, meaning in meanings if meaning}
    # One pair is a legend only if it is plainly one: "1. Milk" is more likely a dish.
    plain = any(
        meaning and ("=" in start[0] or (meaning in LEVEL_MEANINGS and not start[0].strip(" .)").isdigit()))
        for start, meaning in meanings
    )
    return legend if plain or (len(legend) > 1 and len(legend) * 2 > len(starts)) else {}


def find_legend(rows: Sequence[Row]) -> tuple[dict[str, str], set[int]]:
    """Return the marks that a sheet defines, and the numbers of the rows that hold only the legend."""
    # Under "Dish ID | Allergens", the row "7 | Milk" is about dish 7.
    is_numbered = any(map(gives_dishes_by_number, rows[:5]))
    found = [*_in_cells(rows), *_in_runs([row for row in rows if not (is_numbered and row.filled[0][-1].isdigit())])]
    legend: dict[str, str] = {}
    legend_rows: set[int] = set()
    for numbers, defined in found:
        # "* contains nuts" is a footnote if some dish has the star, and otherwise an item of a list.
        bullets = [mark for mark, meaning in defined.items() if mark in _BULLETS and meaning not in LEVEL_MEANINGS]
        if all(_follows_a_name(mark, rows) for mark in bullets):
            legend |= defined
            legend_rows.update(numbers)
    return legend, legend_rows


def _follows_a_name(mark: str, rows: Sequence[Row]) -> bool:
    return any(
        re.search(rf"\w ?{re.escape(mark)}(?![\w*])|^{re.escape(mark)}$", cell)
        for row in rows[:500]
        for cell in row.cells
        if mark in cell
    )


def _in_cells(rows: Sequence[Row]) -> Iterator[tuple[list[int], dict[str, str]]]:
    for position, row in enumerate(rows):
        filled = row.filled
        alone = len(filled) == 1 or (len(filled) == 2 and says(filled[0], "legend"))
        for cell in filled if alone or position < 3 or "=" in "".join(filled) else ():
            defined = defined_in(cell) if len(cell) > 4 else {}
            # In "Soup | X - contains butter" the mark is used, and not defined.
            if defined and (alone or "=" in cell or len(defined) > 1):
                yield ([row.number] if alone else []), defined


def _in_runs(rows: Sequence[Row]) -> Iterator[tuple[list[int], dict[str, str]]]:
    for is_pairs, run in groupby(((row, _pairs(row)) for row in rows), key=lambda entry: bool(entry[1])):
        entries = list(run)
        pairs = {code: meaning for _, found in entries for code, meaning in found.items()}
        if is_pairs and (len(pairs) > 2 or not any(code.isdigit() for code in pairs)):
            yield [row.number for row, _ in entries], pairs


def _pairs(row: Row) -> dict[str, str]:
    """Parse one row of a legend that is a table: "1 | Egg", "● | contains | ○ | may contain", "A - Gluten"."""
    cells = row.filled
    if len(cells) > 1 and len(cells[0]) < 10 and says_only(cells[0], "legend"):
        cells = cells[1:]
    if len(cells) == 2 and re.fullmatch("[A-Z]", cells[1]) and not mark_kind(cells[1]) and allergen_names(cells[0]):
        cells.reverse()
    if len(_split_definition(cells[0])) > 1:
        cells = [part for cell in cells for part in _split_definition(cell)]
    if len(cells) < 2 or not _is_code(cells[0]):
        return {}
    if len(cells) == 3 and not mark_kind(cells[2]) and not is_price(cells[2]) and cells[1] != cells[2]:
        cells = cells[:2]
    codes = [spelled_out(code).strip(" .()") for code in cells[::2]]
    if len(cells) % 2 or not all(map(_is_code, codes)):
        return {}
    pairs = {mark_key(code): _meaning_for(code, text) for code, text in zip(codes, cells[1::2], strict=True)}
    return pairs if all(pairs.values()) else {}


@lru_cache(maxsize=4096)
def _is_code(cell: str) -> bool:
    return len(cell) < 8 and bool(re.fullmatch(_CODE, spelled_out(cell).strip(" .()")))


@lru_cache(maxsize=4096)
def _split_definition(cell: str) -> list[str]:
    """Split a cell that defines one mark into the mark and its meaning."""
    text = spelled_out(cell).strip()
    start = _DEFINED.match(text)
    if not start or not text[start.end() :] or _DEFINED.search(text, start.end()):
        return [cell]
    return [start["code"] or start["bare"], text[start.end() :]]


def _meaning_for(code: str, text: str) -> str:
    # "BLT: wheat, egg" is a dish, and "• Allergens: none" a line about one.
    is_about_a_dish = (len(code) > 2 and code.isupper() and named_in(text)) or (code in _BULLETS and ":" in text)
    return "" if is_about_a_dish else meaning_of(text)


def numbering(name: str) -> dict[str, str]:
    return {str(number): allergen for number, allergen in enumerate(words.load("menu_marks")["numberings"][name], 1)}
