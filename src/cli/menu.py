"""The `menu check` command."""

from calendar import day_abbr
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .console import JsonFlag, out, print_json

if TYPE_CHECKING:
    from ..menu.model import Dish, Menu, Period, Price

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True)
app.add_typer(
    commands, name="menu", help="Import, check or publish a menu.", epilog="Example: hansang menu check menu.xlsx"
)

PATHS = "Files, or a folder, that make one menu."


@commands.command(epilog="Example: hansang menu check prices.xlsx allergens.csv")
def check(
    paths: Annotated[list[Path] | None, typer.Argument(help=f"{PATHS} Default: HANSANG_MENU or the sample.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a menu as the waiter reads it, with any warnings."""
    from ..menu.reading import read_menu
    from ..menu.source import menu_path

    paths = paths or [menu_path()]
    menu = read_menu(paths)
    if as_json:
        dishes = [_as_json(dish) for dish in menu.dishes]
        print_json(
            {
                "doubts": doubts_about(menu, paths),
                "dishes": dishes,
                "currency": menu.currency,
                "timezone": menu.timezone,
                "facts": menu.facts,
                "notes": menu.notes,
                "ignored_notes": menu.ignored_notes,
                "problems": menu.problems,
            }
        )
    else:
        for doubt in doubts_about(menu, paths):
            out.print(doubt, style="bold yellow", soft_wrap=True)
        _show(menu)


def doubts_about(menu: "Menu", paths: list[Path]) -> list[str]:
    from ..menu.reading.menu import import_command

    advice = f"This menu may be misread. Turn it into a plain sheet that you can check: {import_command(paths)}"
    return [advice, *menu.doubts] if menu.doubts else []


def _as_json(dish: "Dish") -> dict[str, object]:
    from ..menu.allergens import ALLERGENS

    def marked(*levels: str) -> set[str]:
        shown = (mark for mark in dish.marks if mark.allergen in ALLERGENS or mark.basis == "declared")
        return {mark.allergen for mark in shown if mark.level in levels}

    contains = marked("contains", "removable")
    may_contain = marked("may_contain") - contains
    return {
        "name": dish.name,
        "aliases": dish.aliases,
        "category": dish.category,
        "description": dish.description,
        "prices": [str(price.amount) for price in dish.prices],
        "sizes": [price.label for price in dish.prices],
        "contains": sorted(contains),
        "may_contain": sorted(may_contain),
        "usually_contains": sorted(marked("usually") - contains - may_contain),
        "unknown_allergens": dish.unknown_allergens,
        "covers": sorted(dish.covers),
        "diets": sorted(dish.diets),
        "sold_out": dish.sold_out,
        "add_ons": [
            {
                "name": add_on.name,
                "prices": [str(price.amount) for price in add_on.prices],
                "sizes": [price.label for price in add_on.prices],
                "allergens": sorted({mark.allergen for mark in add_on.marks}),
            }
            for add_on in dish.add_ons
        ],
        "minimum": dish.minimum,
        "hours": [period.model_dump(mode="json") for period in dish.hours],
        "hours_text": dish.hours_text,
    }


def _show(menu: "Menu") -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    table = Table("Dish", "Category", f"Price {menu.currency}", "Declared", "Inferred", box=SIMPLE_HEAD)
    for column in table.columns:
        column.overflow = "fold"
    for dish in menu.dishes:
        prices = "\n".join([*map(_price, dish.prices), *_ordering_rules(dish)])
        unknown = f"unknown: {', '.join(dish.unknown_allergens)}" if dish.unknown_allergens else ""
        declared = f"{_marks(dish, declared=True)}\n{unknown}".strip() or ("none" if dish.covers else "no data")
        diet = min(dish.diets, default="")  # "vegan" sorts before "vegetarian", which it implies.
        notes = [note for note in (diet, "spicy" if dish.spicy else "", "sold out" if dish.sold_out else "") if note]
        names = " / ".join((dish.name, *dish.aliases)) + (f" ({', '.join(notes)})" if notes else "")
        table.add_row(names, dish.category, prices, declared, _marks(dish, declared=False))
    out.print(table)
    out.print(f"{len(menu.dishes):,} dishes. Facts: {', '.join(menu.facts) or 'none'}.")
    for line in [*(f"Note: {note}" for note in menu.notes), *_coverage(menu)]:
        out.print(line, soft_wrap=True)
    if menu.ignored_notes:
        out.print("The waiter won't act on these notes:", style="yellow", soft_wrap=True)
    for note in menu.ignored_notes:
        out.print(f"- {note}", style="yellow", soft_wrap=True)
    if menu.problems:
        out.print("Please check:", style="yellow")
    for problem in menu.problems:
        out.print(f"- {problem}", style="yellow", soft_wrap=True)


def _price(price: "Price", sign: str = "") -> str:
    return f"{price.label} {sign}{price.amount:,}".strip()


def _ordering_rules(dish: "Dish") -> list[str]:
    """Return what was parsed from the dish's notes, in our own words, so that the owner can spot a mistake."""
    add_ons = [f"{add_on.name} {', '.join(_price(price, '+') for price in add_on.prices)}" for add_on in dish.add_ons]
    minimum = [f"at least {dish.minimum}"] if dish.minimum > 1 else []
    return [*add_ons, *minimum, *map(_period, dish.hours)]


def _period(period: "Period") -> str:
    days = " ".join(day_abbr[day] for day in period.days) if len(period.days) < 7 else "daily"
    return days if period.start == period.end else f"{days} {period.start:%H:%M}-{period.end:%H:%M}"


def _marks(dish: "Dish", declared: bool) -> str:
    from ..menu.allergens import ALLERGENS

    marks = [m for m in dish.marks if (m.basis == "declared") == declared and (declared or m.allergen in ALLERGENS)]
    prefixes = {"contains": "", "removable": "removable: ", "may_contain": "may contain: ", "usually": "usually: "}
    groups = {prefix: [mark.allergen for mark in marks if mark.level == level] for level, prefix in prefixes.items()}
    return "\n".join(prefix + ", ".join(allergens) for prefix, allergens in groups.items() if allergens)


def _coverage(menu: "Menu") -> list[str]:
    from ..menu.allergens import ALLERGENS, covered_by

    counts = Counter(allergen for dish in menu.dishes for allergen in covered_by(dish.covers))
    lines = []
    for count in sorted({counts[allergen] for allergen in ALLERGENS}, reverse=True):
        prefix = f"Data for {count:,} of {len(menu.dishes):,} dishes" if count else "No data"
        lines.append(f"{prefix} on: {', '.join(allergen for allergen in ALLERGENS if counts[allergen] == count)}.")
    return lines
