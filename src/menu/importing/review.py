"""An imported draft as the menu that its sheet would give, for an owner who corrects it without a spreadsheet."""

from collections import defaultdict

from ..model import Menu
from ..reading.phrases import name_key
from ..reading.plain import NAME_SEPARATOR
from .doubts import CHECK, with_doubts
from .sheet import read_back, rows_of


def as_its_sheet(draft: Menu) -> Menu:
    """Reading the sheet applies the draft's notes and warnings to its dishes. Each dish keeps its remarks."""
    rows = rows_of(draft)
    menu = read_back([row | {CHECK: ""} for row in rows])
    places = defaultdict(list)
    for place, dish in enumerate(menu.dishes):
        for name in {*map(name_key, (dish.name, *dish.aliases))}:
            places[name].append(place)
    dishes, problems = list(menu.dishes), list(dict.fromkeys(draft.problems))
    for row in (row for row in rows if row.get("Name") and row[CHECK]):
        section, namesakes = row["Section"].partition(NAME_SEPARATOR)[0], places[name_key(row["Name"])]
        for place in [place for place in namesakes if dishes[place].category == section] or namesakes:
            dishes[place] = with_doubts(dishes[place], (CHECK, row[CHECK]))
        if not namesakes:
            problems.append(f"{row['Name']}: left out. {row[CHECK]}")
    return menu.model_copy(update={"dishes": tuple(dishes), "problems": tuple(problems)})


def without_remarks(menu: Menu) -> Menu:
    """What is said to the owner about a reading is no part of what guests are served."""
    dishes = tuple(
        dish.model_copy(update={"details": tuple(detail for detail in dish.details if detail[0] != CHECK)})
        for dish in menu.dishes
    )
    return menu.model_copy(update={"dishes": dishes, "problems": (), "doubts": (), "ignored_notes": ()})
