"""Reads a table's price columns, row by row."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ... import words
from ...errors import MenuError
from ..allergens import foods_in
from ..model import Price
from .entries import RawEntry, quoted
from .headings import Column, is_size
from .options import Options
from .phrases import mark_kind, says, says_only
from .prices import currency_in, is_price_on_request, parse_prices, scale_in
from .sheets import Row


class PriceCells:
    def __init__(
        self, place: str, columns: Sequence[Column], rows: Sequence[Row], notes: str, options: Options
    ) -> None:
        self.labels = {index: column.label for index, column in enumerate(columns) if column.role == "price"}
        self.problems: list[str] = []
        self._sizes = [index for index, column in enumerate(columns) if column.role == "size"]
        self._currency_columns = [index for index, column in enumerate(columns) if column.role == "currency"]
        stated = " ".join(re.findall(r"(?:단위|(?i:prices?\b.{0,12}\bin\b|unit)).{0,12}", notes))
        self._currencies = {index: currency_in(columns[index].heading) or currency_in(stated) for index in self.labels}
        self._scales = {
            index: options.price_unit if options.price_unit != 1 else scale_in(f"{columns[index].heading} {stated}")
            for index in self.labels
        }
        cells = {row.cells[index]: row.number for row in reversed(rows) for index in self.labels}
        currency = options.currency or next(
            filter(None, map(currency_in, [*list(cells)[:20], *self._currencies.values()])), ""
        )
        self._decimal_mark = options.decimal_mark or self._decimal_mark_of(place, cells, currency)
        self._parsed: dict[str, list[tuple[Price, str]]] = {}

    def _decimal_mark_of(self, place: str, cells: dict[str, int], currency: str) -> str:
        if currency in words.load("menu_prices")["three_decimals"]:
            return "."
        for mark in ".,":
            grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}\{mark}\d{{3}}(?![\d.,]|E\+)"
            three = [cell for cell in cells if re.search(grouped, cell)]
            fewer = [cell for cell in cells if re.search(rf"\d\{mark}\d\d?(?![\d.,]| ?[만천kKlL])", cell)]
            if three and fewer:
                raise MenuError(
                    f"{place}, row {cells[three[0]]}: the {mark!r} in {quoted(three[0])} may mark thousands, but in "
                    f"{quoted(fewer[0])} it marks decimals. Fix the price, or set decimal_mark in menu.toml."
                )
            if three and mark == "." and not currency:
                self.problems.append(
                    f"{place}: the point in {quoted(three[0])} is read as marking thousands. "
                    'If it marks decimals, set decimal_mark = "." in menu.toml.'
                )
        return ""

    def takes_labels_from(self, row: Row) -> bool:
        """If a row names sizes, as "Pizzas | Small | Large" does, use them from here on and return True."""
        cells = {index: row.cells[index] for index in self.labels}
        filled = list(filter(None, cells.values()))
        if not filled or not all(map(is_size, filled)):
            return False
        self.labels = cells
        return True

    def read(self, row: Row, entry: RawEntry) -> None:
        size = " ".join(filter(None, (row.cells[index] for index in self._sizes)))
        own = next(
            (currency_in(cell) or cell.upper()[:3] for i in self._currency_columns if (cell := row.cells[i])), ""
        )
        for index, heading in self.labels.items():
            prices = self._prices_in(row.cells[index], entry)
            if index + 1 < len(row.cells) and re.fullmatch(r"00\d?원?", row.cells[index + 1]) and prices:
                raise MenuError(f"{entry.place}: the price is cut in two at its comma. Put quotes around it.")
            prices = _without_surcharges(row.cells[index], prices, self._scales[index], entry)
            sizes = re.split(r" ?[/,|] ?", size or heading) if len(prices) > 1 else []
            for position, (price, currency) in enumerate(prices):
                label = sizes[position] if len(sizes) == len(prices) > 1 else f"{size} {heading}"
                amount = _scaled(price.amount, self._scales[index]) if not currency else price.amount
                if label.strip() or amount != price.amount:
                    price = Price(amount=amount, label=" ".join(f"{label} {price.label}".split()))
                entry.prices.append((price, currency or own or self._currencies[index]))

    def _prices_in(self, cell: str, entry: RawEntry) -> list[tuple[Price, str]]:
        if cell not in self._parsed:
            try:
                self._parsed[cell] = [
                    (Price(amount=price.amount) if says(price.label, "sold_out") else price, currency)
                    for price, currency in parse_prices(cell, self._decimal_mark)
                    if not says_only(price.label, "former_price")
                ]
            except ValueError:
                self._parsed[cell] = []
        if is_price_on_request(cell):
            entry.details.append(("Price", cell))
        elif (
            cell and not self._parsed[cell] and mark_kind(cell) not in ("no", "crosses") and not says(cell, "sold_out")
        ):
            self.problems.append(f"{entry.place}: {quoted(cell)} is not a price, so it is ignored.")
        return self._parsed[cell]


def _without_surcharges(
    cell: str, prices: list[tuple[Price, str]], scale: Decimal | int, entry: RawEntry
) -> list[tuple[Price, str]]:
    """Move add-on prices to the entry's extras, as in "$12, add chicken $3" or "$12 (shrimp +$6)"."""
    kept = prices[:1]
    for price, currency in prices[1:]:
        unit = 1 if currency else scale
        is_add_on = says(price.label, "add_on")
        if price.amount * 2 < kept[0][0].amount and (is_add_on or says(price.label, "discount")):
            entry.extras.append(f"{price.label} {_scaled(price.amount, unit)}")
        elif (is_add_on or foods_in(price.label)) and (more := price.amount - kept[0][0].amount) in _after_plus(cell):
            entry.extras.append(f"{price.label.removeprefix('for ')} +{_scaled(more, unit)}")
        else:
            kept.append((price, currency))
    return kept


def _after_plus(cell: str) -> list[Decimal]:
    """Return the amounts after a plus sign, which `parse_prices` has added to the first price."""
    try:
        return [
            price.amount for part in cell.split("+")[1:] for price, _ in parse_prices(part.replace(" for ", " "))[:1]
        ]
    except ValueError:
        return []


def _scaled(amount: Decimal, scale: Decimal | int) -> Decimal:
    return Decimal(int(amount * scale)) if scale > 1 else amount * scale
