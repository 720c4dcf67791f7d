"""Menu files to dishes."""

import csv
import io
import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from ...decoding import decoded
from ...errors import MenuError
from ..allergens import ALLERGENS, allergens_named, with_inferred_marks
from ..model import Dish, Mark, Menu, Price
from .files import menu_files, options_file


def read_menu(paths: Sequence[Path]) -> Menu:
    """One menu from CSV files laid out like the sample."""
    options = tomllib.loads(decoded(file.read_bytes())) if (file := options_file(paths)) else {}
    try:
        rows = [row for path in menu_files(paths) for row in csv.DictReader(io.StringIO(decoded(path.read_bytes())))]
        dishes = [_dish(row) for row in rows]
    except (KeyError, ValueError) as error:
        raise MenuError("The menu is not laid out like the sample.") from error
    return Menu(
        dishes=with_inferred_marks(dishes), currency=options.get("currency", ""), facts=options.get("facts", {})
    )


def _dish(row: dict[str, str]) -> Dish:
    contains, _, traces = row["알레르기"].partition("(")
    marks = [Mark(allergen=name, level="contains", basis="declared") for name in sorted(allergens_named(contains))]
    marks += [Mark(allergen=name, level="may_contain", basis="declared") for name in sorted(allergens_named(traces))]
    return Dish(
        name=row["메뉴명"],
        aliases=(row["Name"],),
        category=row["분류"],
        category_aliases=(row["Category"],),
        description=f"{row['설명']}\n{row['Description']}",
        prices=tuple(
            Price(amount=Decimal(amount.replace(",", "")), label=label)
            for label, amount in re.findall(r"([소대]?) ?([\d,]+)원", row["가격"])
        ),
        marks=tuple(marks),
        covers=frozenset(ALLERGENS if row["알레르기"] else ()),
        diets=frozenset({row["Diet"], "vegetarian"} if row["Diet"] else ()),
        sold_out=bool(row["품절"]),
    )
