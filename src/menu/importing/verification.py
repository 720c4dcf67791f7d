"""Builds a menu from a model's transcript, and verifies it against the file.

Names and prices must be in the file's text. The model can add allergens, but never remove one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from ..allergens import ALLERGENS, ingredients_named, with_inferred_marks
from ..allergens.dish_text import without_assurances
from ..model import Dish, Mark, Menu, Price, declared_marks
from ..reading.attributes import declared_in, parse_allergen_list, parse_attributes
from ..reading.currency import keep_one_currency
from ..reading.entries import RawEntry, ReadResults, quoted
from ..reading.merging import merge_entries
from ..reading.phrases import name_key, says
from ..reading.prices import currency_in
from ..reading.sheets import MAX_CELL_LENGTH, tidy
from .remarks import check_detail, remark, with_remarks
from .sources import Source
from .text_search import SearchableText, amounts
from .transcript import TranscribedDish, Transcript

_WON_UNITS = (1, 1000, 10_000)


def verified_menu(transcribed_sources: Sequence[tuple[Source, list[Transcript]]], by_rules: Menu | None) -> Menu:
    """Return the verified menu. `by_rules` is the same files as read without a model, if they could be."""
    results = ReadResults()
    by_name: dict[str, list[Dish]] = {}
    for dish in by_rules.dishes if by_rules else ():
        for key in set(map(name_key, (dish.name, *dish.aliases))):
            by_name.setdefault(key, []).append(dish)
    has_complete_lists = all(source.has_complete_lists for source, _ in transcribed_sources)
    for table, (source, transcripts) in enumerate(transcribed_sources):
        verifier = _Verifier(source, transcripts)
        for entry, nearby_text in verifier.entries():
            entry.table = table
            _add_from_rules(entry, _dishes_named(entry.names, by_name), has_complete_lists)
            _add_from_text(entry, nearby_text)
            results.add(entry)
        results.notes += verifier.notes()
        results.problems += verifier.problems
    currency = keep_one_currency(results, by_rules.currency if by_rules else "")
    is_sure = (
        by_rules is not None
        and not by_rules.doubts
        and all(source.is_read_directly for source, _ in transcribed_sources)
    )
    dishes = tuple(
        _compared(dish, _dishes_named([dish.name, *dish.aliases], by_name), is_sure)
        for dish in with_inferred_marks(merge_entries(results, currency))
    )
    if by_rules and is_sure:
        listed = {name_key(name) for dish in dishes for name in (dish.name, *dish.aliases)}
        missed = (dish for dish in by_rules.dishes if listed.isdisjoint(map(name_key, (dish.name, *dish.aliases))))
        dishes += tuple(with_remarks(dish, check_detail("missed")) for dish in missed)
    notes, problems = tuple(dict.fromkeys(results.notes)), tuple(dict.fromkeys(results.problems))
    return Menu(dishes=dishes, currency=currency, notes=notes, problems=problems)


def _dishes_named(names: Sequence[str], by_name: Mapping[str, list[Dish]]) -> list[Dish]:
    return list({id(dish): dish for name in names for dish in by_name.get(name_key(name), ())}.values())


def _compared(dish: Dish, same_name: Sequence[Dish], is_sure: bool) -> Dish:
    """Compare a dish with its versions that were read without a model.

    `is_sure` says that those came from a table with a clear layout, so that their prices are trusted.
    """
    shown = {mark.allergen for other in same_name for mark in other.marks if mark.level != "usually"}
    if lost := sorted(shown.intersection(ALLERGENS).difference(mark.allergen for mark in dish.marks)):
        marks = (Mark(allergen=allergen, level="may_contain", basis="declared") for allergen in lost)
        dish = dish.model_copy(update={"marks": (*dish.marks, *marks)})
        dish = with_remarks(dish, check_detail("lost_allergens", allergens=", ".join(lost)))
    if not is_sure or len(same_name) != 1:
        return dish
    [other] = same_name
    if other.prices and not any(_amounts(other, unit) == _amounts(dish, 1) for unit in _WON_UNITS):
        transcribed = ", ".join(str(price.amount) for price in dish.prices) or "none"
        dish = with_remarks(
            dish.model_copy(update={"prices": other.prices}), check_detail("other_price", price=transcribed)
        )
    return dish


def _amounts(dish: Dish, unit: int) -> list[Decimal]:
    return [price.amount * unit for price in dish.prices]


def _add_from_rules(entry: RawEntry, same_name: Sequence[Dish], has_complete_lists: bool) -> None:
    """Add the allergens and other attributes that our rules found, even if the model left them out."""
    attributes, from_model = entry.attributes, set(entry.attributes.levels)
    declared = [mark for dish in same_name for mark in declared_marks(dish)]
    for mark in declared:
        attributes.mark([mark.allergen], mark.level)
    for dish in same_name:
        attributes.unknown += dish.unknown_allergens
        attributes.unsuited_diets |= dish.unsuited_diets
        attributes.sold_out |= all(other_dish.sold_out for other_dish in same_name)
    if has_complete_lists and same_name:
        attributes.covers = set.intersection(*(set(dish.covers) for dish in same_name))
    if attributes.covers and (added := from_model - {mark.allergen for mark in declared}):
        entry.details.append(check_detail("added_allergens", allergens=", ".join(sorted(added))))


def _add_from_text(entry: RawEntry, nearby_text: str) -> None:
    """Add the allergens that the file names beside the dish, even if the model left them out."""
    entry.attributes.add(declared_in(nearby_text, {}))
    written = " ".join([*entry.names, *entry.descriptions, *(price.label for price, _ in entry.prices)])
    held = ingredients_named(written) | entry.attributes.levels.keys()
    # A chart's row comes as "Milk: No | Egg: Yes", and its headings say nothing of the dish.
    cells = re.sub(r"(?<=\| )[^|:\n]{1,40}:", "", without_assurances(nearby_text))
    if lost := ingredients_named(cells).intersection(ALLERGENS) - held:
        entry.attributes.mark(lost, "may_contain")
        entry.details.append(check_detail("lost_allergens", allergens=", ".join(sorted(lost))))


def _are_out_of_order(prices: Sequence[Decimal], nearby_text: str) -> bool:
    printed = [amount for word in nearby_text.split() for amount in sorted(amounts(word))]
    places = [printed.index(price) for price in prices if price in printed]
    return places != sorted(places)


class _Verifier:
    def __init__(self, source: Source, transcripts: Sequence[Transcript]) -> None:
        self._source, self._text, self._amounts = source, SearchableText(source.text), amounts(source.text)
        self._dishes = [dish for transcript in transcripts for dish in transcript.dishes if tidy(dish.name)]
        self._notes = [tidy(note) for transcript in transcripts for note in transcript.notes]
        self._currency = next(filter(None, (currency_in(transcript.currency) for transcript in transcripts)), "")
        self.problems: list[str] = []

    def entries(self) -> Iterator[tuple[RawEntry, str]]:
        """Yield each entry, with the file's text from its name to the next name."""
        places = self._text.places(dish.name for dish in self._dishes)
        titles = self._text.places([*dict.fromkeys(dish.section for dish in self._dishes), *self._notes])
        starts = sorted(place.start for place in [*places, *titles] if place)
        for dish, place in zip(self._dishes, places, strict=True):
            nearby_text = self._text.at(self._text.span_from(place, starts)) if place else ""
            entry = RawEntry(self._source.name, [" ".join(tidy(dish.name).split())])
            entry.categories = list(filter(None, [tidy(dish.section)]))
            entry.details = [check_detail("model_unsure", column=column) for column in dish.unsure]
            entry.attributes.sold_out = dish.sold_out
            if dish.sold_out and not says(nearby_text, "sold_out"):
                entry.details.append(check_detail("unconfirmed", column="Sold out"))
            self._verify_names(dish, entry, is_in_file=place is not None)
            self._verify_prices(dish, entry, nearby_text)
            self._verify_text(dish, entry, nearby_text)
            self._verify_allergens(dish, entry, nearby_text)
            yield entry, nearby_text

    def notes(self) -> Iterator[str]:
        """Yield the model's notes that are in the file, and any warning about the whole menu that it left out."""
        for note in self._notes:
            if self._text.has_words_of(note) or not self._source.exact or declared_in(note, {}).levels:
                yield note
            else:
                self.problems.append(remark("unprinted_note", file=self._source.name, note=quoted(note)))
        kept = SearchableText("\n".join([*self._notes, *(dish.description for dish in self._dishes)]))
        for line in self._source.text.splitlines():
            if says(line, "everything") and declared_in(line, {}).levels and not kept.has(line):
                yield line.strip("#* |")

    def _verify_names(self, dish: TranscribedDish, entry: RawEntry, is_in_file: bool) -> None:
        if not is_in_file and self._source.exact and not self._text.has_words_of(dish.name):
            entry.attributes.sold_out = True
            entry.details.append(check_detail("invented_name"))
        elif not is_in_file:
            entry.details.append(check_detail("reworded" if self._source.exact else "unconfirmed", column="Name"))
        for name in filter(None, map(tidy, dish.other_names)):
            if self._text.has_words_of(name) or not self._source.exact:
                entry.names.append(name)

    def _verify_prices(self, dish: TranscribedDish, entry: RawEntry, nearby_text: str) -> None:
        near = amounts(nearby_text)
        for price in dish.prices:
            if not re.fullmatch(r"\d{1,9}(?:\.\d{1,3})?", price.amount):
                entry.details.append(check_detail("invented_price", price=quoted(price.amount)))
                continue
            amount = Decimal(price.amount)
            if self._source.exact and not self._is_among(amount, self._amounts):
                entry.details.append(check_detail("invented_price", price=amount))
                continue
            if not self._is_among(amount, near):
                key = "distant_price" if self._source.exact else "unconfirmed"
                entry.details.append(check_detail(key, column="Price", price=amount))
            elif amount not in near:
                self.problems.append(remark("short_won", file=self._source.name))
            entry.prices.append((Price(amount=amount, label=tidy(price.size)), self._currency))
        if self._source.exact and _are_out_of_order([price.amount for price, _ in entry.prices], nearby_text):
            entry.details.append(check_detail("swapped_prices"))

    def _is_among(self, amount: Decimal, printed: set[Decimal]) -> bool:
        units = _WON_UNITS if self._currency == "KRW" else (1,)
        return any(amount / unit in printed and (unit == 1 or amount / unit < 100) for unit in units)

    def _verify_text(self, dish: TranscribedDish, entry: RawEntry, nearby_text: str) -> None:
        if description := tidy(dish.description)[: MAX_CELL_LENGTH // 2]:
            entry.descriptions.append(description)
            if self._source.exact and not self._text.has_words_of(description):
                entry.details.append(check_detail("reworded", column="Description"))
        near = amounts(nearby_text) - {price.amount for price, _ in entry.prices}
        for note in (note for note in map(tidy, dish.notes) if note not in description):
            if self._source.exact and not all(self._is_among(amount, self._amounts) for amount in amounts(note)):
                entry.details.append(check_detail("invented_note", note=quoted(note)))
                continue
            entry.descriptions.append(note)
            if not self._text.has(note) and not all(self._is_among(amount, near) for amount in amounts(note)):
                entry.details.append(check_detail("unconfirmed", column="Notes"))

    def _verify_allergens(self, dish: TranscribedDish, entry: RawEntry, nearby_text: str) -> None:
        attributes = entry.attributes
        for names, is_sure in ((dish.contains, True), (dish.may_contain, False)):
            listed = parse_allergen_list(", ".join(names), {})
            attributes.unknown += listed.unknown
            for allergen, level in listed.levels.items():
                attributes.mark([allergen], level if is_sure else "may_contain")
        if "Allergens" in dish.unsure:
            attributes.unknown.append("?")
        marked = parse_attributes(", ".join(dish.diets), {})
        attributes.diets, attributes.spicy = marked.diets, marked.spicy
        is_in_file = (
            re.search(r"\bV[GE]?\b", nearby_text) or says(nearby_text, "vegan") or says(nearby_text, "vegetarian")
        )
        if marked.diets and not is_in_file:
            entry.details.append(check_detail("unconfirmed", column="Diet"))
