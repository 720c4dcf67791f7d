"""Prepares an imported draft for an owner who corrects it on the web page, and not in a spreadsheet."""

from collections import defaultdict

from ..model import Menu
from ..reading.phrases import name_key
from ..reading.plain_sheet import NAME_SEPARATOR
from .remarks import CHECK, with_remarks
from .sheet import read_back, rows_of


def as_its_sheet(draft: Menu) -> Menu:
    """Return the menu that the draft's sheet would give, with each dish's remarks kept.

    Reading the sheet applies the draft's notes and warnings to its dishes.
    """
    rows = rows_of(draft)
    menu = read_back([row | {CHECK: ""} for row in rows])
    places = defaultdict(list)
    for place, dish in enumerate(menu.dishes):
        for name in {*map(name_key, (dish.name, *dish.aliases))}:
            places[name].append(place)
    dishes, problems = list(menu.dishes), list(dict.fromkeys(draft.problems))
    for row in (row for row in rows if row.get("Name") and row[CHECK]):
        section, same_name = row["Section"].partition(NAME_SEPARATOR)[0], places[name_key(row["Name"])]
        for place in [place for place in same_name if dishes[place].category == section] or same_name:
            dishes[place] = with_remarks(dishes[place], (CHECK, row[CHECK]))
        if not same_name:
            problems.append(f"{row['Name']}: left out. {row[CHECK]}")
    return menu.model_copy(update={"dishes": tuple(dishes), "problems": tuple(problems)})


def without_remarks(menu: Menu) -> Menu:
    """Remove the remarks and warnings for the owner, which guests must not see."""
    dishes = tuple(
        dish.model_copy(update={"details": tuple(detail for detail in dish.details if detail[0] != CHECK)})
        for dish in menu.dishes
    )
    return menu.model_copy(update={"dishes": dishes, "problems": (), "doubts": (), "ignored_notes": ()})
