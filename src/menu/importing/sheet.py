"""Converts a menu to the rows of the plain sheet, and writes those as CSV or xlsx."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import words
from ...text.language import Language, language_of
from ..allergens import ALLERGENS, KOREAN_LABEL, covered_by, label
from ..model import AddOn, Dish, Level, Menu, Price, declared_marks
from ..reading import read_menu
from ..reading.notes.minimum import minimum_in
from ..reading.phrases import name_key, unbracketed
from ..reading.plain_sheet import HEADER, NAME_SEPARATOR
from ..reading.prices import unambiguous
from .remarks import CHECK, check_detail, with_remarks

MOST_DETAILS = 30
SUFFIXES = (".csv", ".xlsx")

SheetRow = dict[str, str]


def rows_of(menu: Menu) -> list[SheetRow]:
    """Return the sheet's rows. An incomplete allergen list that would read as complete gets a `?`."""
    reread = {_key(name, d): d for d in read_back(list(_rows(menu))).dishes for name in (*d.aliases, d.name)}
    dishes = [_marked_if_incomplete(dish, reread.get(_key(dish.name, dish))) for dish in menu.dishes]
    return list(_rows(menu.model_copy(update={"dishes": tuple(dishes)})))


def read_back(rows: list[SheetRow]) -> Menu:
    with TemporaryDirectory() as folder:
        path = Path(folder, "menu.csv")
        path.write_bytes(as_csv(rows))
        return read_menu([path])


def _key(name: str, dish: Dish) -> tuple[str, str]:
    return name_key(name), name_key(dish.category)


def _marked_if_incomplete(dish: Dish, reread: Dish | None) -> Dish:
    """Add a `?` to a dish's allergens if the sheet would cover more allergens than the file did."""
    if dish.covers:
        unchecked = sorted(covered_by(reread.covers) - covered_by(dish.covers)) if reread else list(ALLERGENS)
        if not unchecked:
            return dish
        why = check_detail("partial_list", allergens=", ".join(unchecked))
    elif _listed(dish, "en", "contains", "removable"):
        why = check_detail("unproven_list")
    else:
        return dish
    return with_remarks(dish.model_copy(update={"unknown_allergens": (*dish.unknown_allergens, "?")}), why)


def _rows(menu: Menu) -> Iterator[SheetRow]:
    # A list in Korean is read as covering all allergens of Korean law, so it is used only if the data does.
    checked = [dish.covers for dish in menu.dishes if dish.covers]
    language = language_of(" ".join(dish.name for dish in menu.dishes))
    listed_in: Language = ("ko" if any(covers >= KOREAN_LABEL for covers in checked) else "en") if checked else language
    details = Counter(
        heading for dish in menu.dishes for heading, _ in dish.details if heading.capitalize() not in HEADER
    )
    kept = dict(details.most_common(MOST_DETAILS))
    for dish in menu.dishes:
        row = _cells(dish, listed_in) | {heading: cell for heading, cell in dish.details if heading in kept}
        for price in dish.prices:
            yield row | {"Size": price.label, "Price": _amount(price, menu.currency)}
            row = row | {CHECK: ""}
        if not dish.prices:
            yield row
    yield from ({"Notes": note} for note in menu.notes)
    yield from ({CHECK: problem} for problem in menu.problems)


def _cells(dish: Dish, language: Language) -> SheetRow:
    allergens = [*_listed(dish, language, "contains", "removable"), *dict.fromkeys(dish.unknown_allergens)]
    tags = sorted(dish.diets)[:1]  # "vegan" includes "vegetarian"
    if "vegetarian" in dish.unsuited_diets:
        tags.append("non-vegetarian")
    if dish.spicy is not None:
        tags.append("spicy" if dish.spicy else "mild")
    return {
        "Section": _joined([dish.category, *dish.category_aliases]),
        "Name": dish.name,
        "Other names": _joined(dish.aliases),
        "Price": dict(dish.details).get("Price", ""),
        "Description": dish.description,
        "Allergens": ", ".join(allergens) or (_wording("none", language) if dish.covers else ""),
        "May contain": ", ".join(_listed(dish, language, "may_contain")),
        "Diet": ", ".join(tags),
        "Notes": "\n".join(_notes(dish)),
        "Sold out": "Yes" if dish.sold_out else "",
        CHECK: " ".join(text for heading, text in dish.details if heading == CHECK),
    } | ({"Vegan": "No"} if dish.unsuited_diets == {"vegan"} else {})


def _joined(names: Iterable[str]) -> str:
    return NAME_SEPARATOR.join(name.replace(NAME_SEPARATOR, "/") for name in names if name)


def _listed(dish: Dish, language: Language, *levels: Level) -> list[str]:
    return [
        _wording(mark.level, language).format(label(mark.allergen, language))
        for mark in declared_marks(dish)
        if mark.level in levels
    ]


def _notes(dish: Dish) -> Iterator[str]:
    """Yield the notes that apply to the dish but are not in its description, such as one on its whole section."""
    language = language_of(dish.name)
    yield from map(_add_on, dish.add_ons)
    yield from (line for line in dish.extras.splitlines() if not any(a.name in line for a in dish.add_ons))
    if dish.minimum > minimum_in([dish.description], [dish.name]):
        yield _wording("minimum", language).format(dish.minimum)
    if dish.hours_text not in dish.description:
        yield dish.hours_text


def _add_on(add_on: AddOn) -> str:
    prices = ", ".join(f"{unbracketed(price.label).strip()} {price.amount}".strip() for price in add_on.prices)
    wording = _wording("add_on", language_of(add_on.name))
    return wording.format(add_on.name, f"({prices})" if add_on.prices[0].label else f"+{prices}")


def _wording(key: str, language: Language) -> str:
    return str(words.load("menu_import")[language][key])


def _amount(price: Price, currency: str) -> str:
    amount = unambiguous(f"{price.amount:f}")
    return f"{amount} {currency}" if currency.isalpha() else f"{currency}{amount}"


def _table(rows: list[SheetRow]) -> list[list[str]]:
    header = list(dict.fromkeys([*HEADER, *(heading for row in rows for heading in row)]))
    return [header, *([row.get(heading, "") for heading in header] for row in rows)]


def as_csv(rows: list[SheetRow]) -> bytes:
    """Return CSV with a BOM, so that Excel reads it as UTF-8. An apostrophe stops Excel from running a cell."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if cell.startswith(tuple("=+-@")) else cell for cell in row] for row in _table(rows)
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: list[SheetRow]) -> bytes:
    """Return a workbook in which every cell is text, and the cells to check are yellow."""
    import xlsxwriter

    file, (header, *body) = io.BytesIO(), _table(rows)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, style = book.add_worksheet("Menu"), {"text_wrap": True, "valign": "top", "num_format": "@"}
        plain, marked = book.add_format(style), book.add_format(style | {"bg_color": "#FFF2A8"})
        sheet.freeze_panes(1, 2)
        for column, (heading, *cells) in enumerate(zip(header, *body, strict=True)):
            sheet.set_column(column, column, min(max(len(text) + 3 for text in [heading, *cells]), 45), plain)
            sheet.write_string(0, column, heading, book.add_format({"bold": True}))
            for number, (row, cell) in enumerate(zip(rows, cells, strict=True), 1):
                remarks = row.get(CHECK, "")
                needs_check = f"{heading}: " in remarks or (heading == CHECK and remarks)
                sheet.write_string(number, column, cell, marked if needs_check else plain)
    return file.getvalue()
