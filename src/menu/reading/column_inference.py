"""Infers a column's role from its cells, where the heading doesn't give it. The most reliable rules run first."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from .attributes import Legend, allergen_names, named_in, parse_attributes, says_no_allergens
from .column_sample import ColumnSample
from .headings import ALLERGEN_ROLES, Column, Role, is_language, is_size, misspelt_allergens
from .legend import LEVEL_MEANINGS, meaning_of
from .phrases import heading_words, is_heading_word, mark_key, mark_kind, says, spaced


def infer_roles(
    columns: Sequence[Column], contents: Sequence[ColumnSample], fixed: Container[int], legend: Legend
) -> list[Column]:
    inference = _RoleInference(list(columns), contents, fixed, legend)
    inference.translations()
    inference.other_amounts()
    inference.prices()
    inference.names()
    inference.categories()
    inference.levels()
    inference.allergens()
    inference.remaining_text()
    return inference.columns


def _heading_has(column: Column, group: str) -> bool:
    """Return whether the heading has a word of the group and no size. "Extra large" is a size, not an extra."""
    text = spaced(column.heading)
    return bool(heading_words(group).find(text)) and not any(is_heading_word(word, "sizes") for word in text.split())


class _RoleInference:
    def __init__(
        self, columns: list[Column], contents: Sequence[ColumnSample], fixed: Container[int], legend: Legend
    ) -> None:
        self.columns = columns
        self._cells, self._fixed, self._legend = contents, fixed, legend

    def _columns_with(self, *roles: Role) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.role in roles and self._cells[at].texts]

    def _set_role(self, at: int, role: Role) -> None:
        if at not in self._fixed:
            self.columns[at] = replace(self.columns[at], role=role)

    def translations(self) -> None:
        """Treat a column whose heading is only a language, such as "English", as a translation of the one before."""
        for at in self._columns_with("unknown"):
            if is_language(heading := self.columns[at].heading):
                before = self.columns[at - 1].role if at else "name"
                follows = before == "description" or (before == "category" and self._cells[at].variety < 0.9)
                foreign = bool(heading_words("other_languages").find(spaced(heading)))
                self.columns[at] = Column(heading, before if follows else "name", is_known=True, foreign=foreign)

    def other_amounts(self) -> None:
        """Find the amounts that are not the dish's price: prices of options, and the restaurant's own costs."""
        priced = self._columns_with("price", "cost")
        groups: dict[str, Role] = {"surcharges": "extras", "options": "extras", "bookkeeping": "ignore"}
        others = {at: role for group, role in groups.items() for at in priced if _heading_has(self.columns[at], group)}
        for at, role in others.items():
            if len(others) < len(priced) or _heading_has(self.columns[at], "surcharges"):
                self._set_role(at, role)

    def prices(self) -> None:
        for at in self._columns_with("cost"):
            self._set_role(at, "ignore" if self._columns_with("price") else "price")
        numeric = [at for at in self._columns_with("unknown") if self._cells[at].are_prices]
        if not self._columns_with("price"):
            self._first_price(numeric)
        for at, beside in [*((at, at - 1) for at in numeric), *((at, at + 1) for at in reversed(numeric))]:
            if (
                beside in self._columns_with("price")
                and self.columns[at].role == "unknown"
                and self._is_a_size(at, beside)
            ):
                self._set_role(at, "price")
        if len(prices := self._columns_with("price")) > 1:
            for at in (at for at in prices if not (self.columns[at].is_known or self.columns[at].label)):
                self.columns[at] = replace(self.columns[at], label=self.columns[at].heading)

    def _is_a_size(self, at: int, price: int) -> bool:
        """Return whether the amounts beside a price are prices of other sizes, and not calories, stock or costs."""
        cells, prices = self._cells[at], self._cells[price]
        if self.columns[at].heading:
            return at > price and cells.have_currency
        if len(prices.texts) < 0.7 * prices.row_count:
            return True  # Many dishes have no other price.
        ratio = cells.typical_amount / (prices.typical_amount or 1)
        are_alike = (cells.have_currency, cells.end_like_money) == (prices.have_currency, prices.end_like_money)
        if at < price:
            return at > 0 and not self.columns[price].heading and (0.2 if are_alike else 0.4) < ratio < 2
        return 0.45 < ratio < 6 if are_alike else 1 < ratio < 2.5

    def _first_price(self, numeric: Sequence[int]) -> None:
        if 0 in numeric and self._cells[0].count_up:
            self._set_role(0, "id")
        possible = [
            at for at in numeric if self.columns[at].role == "unknown" and 1 < self._cells[at].typical_amount < 1e7
        ]
        if possible:
            best = max(possible, key=lambda at: (self._cells[at].have_currency, self._cells[at].end_like_money, -at))
            # If other headings are known, plain numbers under an unknown one may well be calories or stock.
            if self._cells[best].have_currency or not (self.columns[best].heading and self._columns_with("name")):
                self._set_role(best, "price")

    def names(self) -> None:
        if any(self.columns[at].is_known for at in self._columns_with("name")):
            for at in (at for at in self._columns_with("name") if not self.columns[at].is_known):
                self._set_role(at, "unknown")
        if named := self._columns_with("name"):
            # A column headed "Menu" may hold "Lunch" and "Dinner", while another holds the names.
            most = max(self._cells[at].variety for at in named)
            for at in named:
                cells = self._cells[at]
                if cells.variety < 0.6 * most and len(set(cells.texts)) * 2 < len(cells.texts):
                    self._set_role(at, "category")
            return
        if texts := self._possible_names():
            most = max(self._cells[at].variety for at in texts)
            varied = [at for at in texts if self._cells[at].variety >= 0.7 * most]
            name = min(varied, key=lambda at: (self._cells[at].mean_length > 45, self._cells[at].are_slugs, at))
            self._set_role(name, "name")
            for at in (at for at in varied if at < name and self._cells[at].are_slugs):
                self._set_role(at, "id")

    def _possible_names(self) -> list[int]:
        texts = [at for at in self._columns_with("unknown") if self._cells[at].are_words]
        if not texts and self._columns_with("price", *ALLERGEN_ROLES):
            texts = [at for at in self._columns_with("description", "category") if self._cells[at].are_words]
            texts = [at for at in texts if self._cells[at].variety > 0.5]
        if (
            (numbers := self._columns_with("id"))
            and self._columns_with(*ALLERGEN_ROLES)
            and not self._columns_with("price")
        ):
            # An allergen list may give its dishes by number alone, beside a source or a remark.
            return [at for at in texts if self._cells[at].could_name(self._cells[numbers[0]])]
        return texts

    def categories(self) -> None:
        """Find category columns that really hold diets or sizes.

        "Hot" and "Vegan" are sections, unless a dish has a row for each, or another column holds the sections.
        """
        repeat = any(len(set(self._cells[at].texts)) < len(self._cells[at].texts) for at in self._columns_with("name"))
        for at in self._columns_with("category"):
            cells, has_another = self._cells[at], len(self._columns_with("category")) > 1
            if cells.are_diets and has_another:
                self._set_role(at, "tags")
            elif cells.share(is_size) > 0.7 and not cells.are_sections and (repeat or has_another):
                self._set_role(at, "size")

    def levels(self) -> None:
        """Find the column of "Contains" and "May contain", in a table with a row for each dish and allergen."""
        for at in self._columns_with("unknown", "available", "category", "allergens"):
            cells = self._cells[at]
            if cells.are_full and set(self._columns_with("allergens")) - {at} and cells.mean_length < 20:
                are_levels = cells.share(lambda text: mark_kind(text) == "no" or meaning_of(text) in LEVEL_MEANINGS)
                if are_levels == 1 and (cells.share(mark_kind) < 1 or self.columns[at].role == "allergens"):
                    self._set_role(at, "level")

    def allergens(self) -> None:
        is_chart = bool(self._columns_with("allergen"))
        for at in self._columns_with("unknown"):
            column, cells = self.columns[at], self._cells[at]
            marks = cells.share(lambda text: mark_kind(text) or len(text) == 1 or mark_key(text[:2]) in self._legend)
            if (marks == 1 or (is_chart and marks > 0.5)) and (named := misspelt_allergens(column.heading)):
                role: Role = "without" if says(column.heading, "none") else "allergen"  # "Alcohol free"
                self.columns[at] = replace(column, role=role, allergens=named)
            elif cells.are_diets:
                self._set_role(at, "tags")
            elif cells.share(self._lists_allergens) > 0.5 and not self._may_be_categories(cells):
                self._set_role(at, "allergens")

    def _lists_allergens(self, text: str) -> bool:
        if mark_kind(text) or len(text) > 200:
            return len(text) > 1 and mark_kind(text) == "no" and text.lower() not in ("no", "false")
        if allergen_names(text) or says_no_allergens(text) or re.fullmatch(r"1?\d(?: ?[,.] ?1?\d){2,}\.?", text):
            return True
        attributes = parse_attributes(text, self._legend)
        return bool(self._legend and attributes.levels) and not attributes.unparsed and len(text) < 20

    def _may_be_categories(self, cells: ColumnSample) -> bool:
        """Return whether the cells may be section names, as "Chicken", "Beef" and "Seafood" often are."""
        single = cells.share(lambda text: text.isalpha() and not says_no_allergens(text)) == 1
        return single and cells.are_full and cells.variety < 0.5 and not self._columns_with("category")

    def remaining_text(self) -> None:
        for name in self._columns_with("name")[:1]:
            for at in (at for at in self._columns_with("unknown") if self._cells[at].are_words):
                self._set_role(at, self._role_of_words(at, name))

    def _role_of_words(self, at: int, name: int) -> Role:
        cells = self._cells[at]
        if self.columns[at].heading and self.columns[name].is_known:
            # Under an unknown heading, use the cells only if they name foods and are not all the same.
            is_constant = cells.are_full and cells.row_count > 1 and len(set(cells.texts)) == 1
            return "description" if cells.share(named_in) > 0.3 and not is_constant else "unknown"
        if cells.share(is_size) > 0.7 and not cells.are_sections:
            return "size"
        if cells.are_latin != self._cells[name].are_latin and cells.variety > 0.8 and cells.mean_length < 30:
            return "name"
        repeats = cells.are_full and cells.variety <= 0.6 and not cells.share(re.compile(r"\d").search)
        return "category" if cells.mean_length < 20 and (at < name or repeats) else "description"
