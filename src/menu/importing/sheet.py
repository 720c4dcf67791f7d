"""A menu as the rows of the plain sheet, and those rows as a file."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import words
from ...text.language import Language, language_of
from ..allergens import ALLERGENS, KOREAN_LABEL, covered_by, label
from ..model import AddOn, Dish, Level, Menu, Price
from ..reading import read_menu
from ..reading.notes.minimum import minimum_in
from ..reading.phrases import name_key, unbracketed
from ..reading.plain import HEADER, NAME_SEPARATOR
from ..reading.prices import unambiguous
from .doubts import CHECK, doubt, with_doubts

MOST_DETAILS = 30
SUFFIXES = (".csv", ".xlsx")

Row = dict[str, str]


def rows_of(menu: Menu) -> list[Row]:
    """The sheet never claims more than the menu did: a list that would count as complete, and isn't, gets a `?`."""
    again = {_key(name, d): d for d in read_back(list(_rows(menu))).dishes for name in (*d.aliases, d.name)}
    dishes = [_claiming_no_more(dish, again.get(_key(dish.name, dish))) for dish in menu.dishes]
    return list(_rows(menu.model_copy(update={"dishes": tuple(dishes)})))


def read_back(rows: list[Row]) -> Menu:
    with TemporaryDirectory() as folder:
        path = Path(folder, "menu.csv")
        path.write_bytes(as_csv(rows))
        return read_menu([path])


def _key(name: str, dish: Dish) -> tuple[str, str]:
    return name_key(name), name_key(dish.category)


def _claiming_no_more(dish: Dish, again: Dish | None) -> Dish:
    if dish.covers:
        unchecked = sorted(covered_by(again.covers) - covered_by(dish.covers)) if again else list(ALLERGENS)
        if not unchecked:
            return dish
        why = doubt("partial_list", allergens=", ".join(unchecked))
    elif _listed(dish, "en", "contains", "removable"):
        why = doubt("unproven_list")
    else:
        return dish
    return with_doubts(dish.model_copy(update={"unknown_allergens": (*dish.unknown_allergens, "?")}), why)


def _rows(menu: Menu) -> Iterator[Row]:
    # Korean names of allergens stand for a list checked against all of Korea's.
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
        yield from [] if dish.prices else [row]
    yield from ({"Notes": note} for note in menu.notes)
    yield from ({CHECK: problem} for problem in menu.problems)


def _cells(dish: Dish, language: Language) -> Row:
    allergens = [*_listed(dish, language, "contains", "removable"), *dict.fromkeys(dish.unknown_allergens)]
    diets = [*sorted(dish.diets)[:1], *["non-vegetarian"] * ("vegetarian" in dish.unsuited_diets)]
    return {
        "Section": _joined([dish.category, *dish.category_aliases]),
        "Name": dish.name,
        "Other names": _joined(dish.aliases),
        "Price": dict(dish.details).get("Price", ""),
        "Description": dish.description,
        "Allergens": ", ".join(allergens) or (_said("none", language) if dish.covers else ""),
        "May contain": ", ".join(_listed(dish, language, "may_contain")),
        "Diet": ", ".join([*diets, *["spicy"] * bool(dish.spicy), *["mild"] * (dish.spicy is False)]),
        "Notes": "\n".join(_notes(dish)),
        "Sold out": "Yes" * dish.sold_out,
        CHECK: " ".join(text for heading, text in dish.details if heading == CHECK),
    } | ({"Vegan": "No"} if dish.unsuited_diets == {"vegan"} else {})


def _joined(names: Iterable[str]) -> str:
    return NAME_SEPARATOR.join(name.replace(NAME_SEPARATOR, "/") for name in names if name)


def _listed(dish: Dish, language: Language, *levels: Level) -> list[str]:
    return [
        _said(mark.level, language).format(label(mark.allergen, language))
        for mark in dish.marks
        if mark.basis == "declared" and mark.level in levels
    ]


def _notes(dish: Dish) -> Iterator[str]:
    """What applies to the dish and is not in its description, such as a note on its whole section."""
    language = language_of(dish.name)
    yield from map(_add_on, dish.add_ons)
    yield from (line for line in dish.extras.splitlines() if not any(a.name in line for a in dish.add_ons))
    if dish.minimum > minimum_in([dish.description], [dish.name]):
        yield _said("minimum", language).format(dish.minimum)
    if dish.hours_text not in dish.description:
        yield dish.hours_text


def _add_on(add_on: AddOn) -> str:
    prices = ", ".join(f"{unbracketed(price.label).strip()} {price.amount}".strip() for price in add_on.prices)
    wording = _said("add_on", language_of(add_on.name))
    return wording.format(add_on.name, f"({prices})" if add_on.prices[0].label else f"+{prices}")


def _said(key: str, language: Language) -> str:
    return str(words.load("menu_import")[language][key])


def _amount(price: Price, currency: str) -> str:
    amount = unambiguous(f"{price.amount:f}")
    return f"{amount} {currency}" if currency.isalpha() else f"{currency}{amount}"


def _table(rows: list[Row]) -> list[list[str]]:
    header = list(dict.fromkeys([*HEADER, *(heading for row in rows for heading in row)]))
    return [header, *([row.get(heading, "") for heading in header] for row in rows)]


def as_csv(rows: list[Row]) -> bytes:
    """With the mark that tells Excel it is UTF-8, and an apostrophe before what Excel would run as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(["'" * cell.startswith(tuple("=+-@")) + cell for cell in row] for row in _table(rows))
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: list[Row]) -> bytes:
    """Every cell is text, and the doubtful ones are yellow."""
    import xlsxwriter

    file, (header, *body) = io.BytesIO(), _table(rows)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, looks = book.add_worksheet("Menu"), {"text_wrap": True, "valign": "top", "num_format": "@"}
        plain, marked = book.add_format(looks), book.add_format(looks | {"bg_color": "#FFF2A8"})
        sheet.freeze_panes(1, 2)
        for column, (heading, *cells) in enumerate(zip(header, *body, strict=True)):
            sheet.set_column(column, column, min(max(len(text) + 3 for text in [heading, *cells]), 45), plain)
            sheet.write_string(0, column, heading, book.add_format({"bold": True}))
            for number, (row, cell) in enumerate(zip(rows, cells, strict=True), 1):
                remarks = row.get(CHECK, "")
                is_doubted = f"{heading}: " in remarks or (heading == CHECK and remarks)
                sheet.write_string(number, column, cell, marked if is_doubted else plain)
    return file.getvalue()
