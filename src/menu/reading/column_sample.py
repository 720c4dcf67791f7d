"""Statistics about a sample of one column's cells, used to infer what the column holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from .phrases import is_heading_word, mark_kind, says_only
from .prices import is_price, is_price_on_request, parse_prices

SAMPLED_ROWS = 100

_FILE_OR_LINK = re.compile(r"https?://|\.(?:png|jpe?g|gif|webp|svg|avif)\b|^[0-9a-f-]{24,}$|^\d{4}-\d\d-\d\d", re.I)
_CODE = re.compile(r"[A-Za-z]{0,4}[-_ ]?\d+[a-z]?\.?")


@dataclass(frozen=True)
class ColumnSample:
    texts: list[str]
    """The column's first non-empty cells."""
    row_count: int
    """How many rows were sampled, including those with an empty cell."""

    def share(self, test: Callable[[str], object]) -> float:
        return sum(1 for text in self.texts if test(text)) / (len(self.texts) or 1)

    @property
    def are_full(self) -> bool:
        return len(self.texts) > 0.9 * self.row_count

    @property
    def variety(self) -> float:
        """The share of distinct values, which is near 1 for names and low for categories."""
        return len(set(self.texts)) / self.row_count

    @property
    def mean_length(self) -> float:
        return sum(map(len, self.texts)) / (len(self.texts) or 1)

    def could_name(self, numbers: "ColumnSample") -> bool:
        """Return whether this column could hold a name for each dish number in another column."""
        return self.variety > 0.8 * numbers.variety and self.share(lambda text: text.endswith(".")) < 0.5

    @cached_property
    def _priced(self) -> float:
        # A dash stands for a size that the dish doesn't come in.
        filled = ColumnSample([text for text in self.texts if text.strip("-–—")], self.row_count)
        return filled.share(lambda text: is_price(text) or is_price_on_request(text))

    @property
    def are_prices(self) -> bool:
        return self._priced > 0.6

    @property
    def have_prices(self) -> bool:
        return self._priced >= 0.4

    @cached_property
    def typical_amount(self) -> float:
        amounts = [float(price.amount) for text in self.texts if is_price(text) for price, _ in parse_prices(text)]
        return median(amounts) if amounts else 0

    @property
    def have_currency(self) -> bool:
        return self.share(lambda text: is_price(text) and any(sign for _, sign in parse_prices(text))) > 0.5

    @property
    def end_like_money(self) -> bool:
        return self.share(lambda text: re.search(r"[.,]\d\d?$|00$", text)) > 0.5

    @property
    def count_up(self) -> bool:
        if not all(re.fullmatch(r"\d{1,9}\.?", text) for text in self.texts):
            return False
        numbers = [int(text.rstrip(".")) for text in self.texts]
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        return steps.count(1) >= 0.7 * len(steps) if steps else numbers == [1]

    @property
    def are_files_or_links(self) -> bool:
        return self.share(_FILE_OR_LINK.search) > 0.5

    @cached_property
    def are_words(self) -> bool:
        other = self.share(lambda text: mark_kind(text) or _CODE.fullmatch(text) or _FILE_OR_LINK.search(text))
        return other < 0.4 and not self.have_prices

    @property
    def are_slugs(self) -> bool:
        return self.share(re.compile(r"[a-z0-9_-]+").fullmatch) == 1

    @property
    def are_latin(self) -> bool:
        return self.share(re.compile(r"[A-Za-z]{3}").search) > 0.5

    @property
    def are_diets(self) -> bool:
        kinds = ("vegan", "vegetarian", "non_vegetarian")
        return self.share(lambda text: any(says_only(text, kind) for kind in kinds)) > 0.7

    @property
    def are_sections(self) -> bool:
        return self.share(lambda text: is_heading_word(text, "sections")) > 0.5
