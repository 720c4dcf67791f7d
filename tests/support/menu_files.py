"""Writing menu files, and what was read from them in a form that is short to compare."""

from inspect import cleandoc

import openpyxl

from hansang.menu.reading import read_menu

_SUFFIXES = {"contains": "", "may_contain": "?", "removable": "~"}


def menu_of(folder, text=None, **files):
    """`prices_csv="..."` writes prices.csv, and `text` menu.csv."""
    for name, content in ({"menu_csv": text} if text else {}).items() | files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(cleandoc(content) + "\n", "utf-8")
    return read_menu([folder])


def write_workbook(path, merged=(), hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path


def declared(dish):
    """ "egg milk? soy~" contains egg, may contain milk, and has soy that can be removed."""
    return " ".join(mark.allergen + _SUFFIXES[mark.level] for mark in dish.marks if mark.basis == "declared")


def summary(menu):
    """A line a dish: "category > name = prices [declared allergens]"."""

    def line(dish):
        prices = ", ".join(f"{price.label} {price.amount}".strip() for price in dish.prices)
        parts = [dish.category and f"{dish.category} >", dish.name, prices and f"= {prices}"]
        return " ".join(filter(None, [*parts, declared(dish) and f"[{declared(dish)}]", dish.sold_out and "sold out"]))

    return "\n".join(map(line, menu.dishes))
