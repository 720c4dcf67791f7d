"""Parses priced add-ons: "치즈 추가 2,000원", "Add chicken $4, shrimp $6", "Gluten-free base +$3"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....text.korean import HANGUL
from ...model import AddOn, Mark, Price
from ...note_patterns import forms, hints_at, pattern
from ..attributes import declared_in, parse_attributes
from ..headings import is_size
from .hours import hours_in
from .sold_out import says_sold_out
from .surcharges import Surcharge, size_named, surcharges_in

_PRICE, _BRACKETED = "¤", "\0"
_LONGEST_LINE, _LONGEST_CLAUSE = 1000, 120
_FULL_WIDTH = str.maketrans("＋（）：，￦¤", "+():,₩ ")
_BRACKETED_PRICE = re.compile(r"[(\[](?= ?\+? ?¤+(?: ?(?:each|extra|추가))? ?[)\]])([^)\]]+).")
_BRACKETED_WORDS = re.compile(r"[(\[][^()\[\]¤]*[)\]]")
_LIST_WITH_ONE_PRICE = re.compile(r"\badd [a-z ,]{1,60}?(?: or [a-z ]{1,30}\+?¤|\+?¤+ each)", re.IGNORECASE)
_CLAUSE = re.compile(r"(?:(?![.!](?: |$)| [/·] )[^,;|()\[\]※•*])+")
_UP_TO_PRICE = re.compile(r"[^¤]*¤+(?: ?(?:each\b|추가(?= ?[/·]|$)))?\0*|[^¤]+")


class AddOnMatch(NamedTuple):
    """The add-ons that one clause offers, and where that clause is in its line."""

    start: int
    end: int
    add_ons: tuple[AddOn, ...]


@lru_cache(maxsize=4096)
def offers_in(line: str, prices: tuple[Price, ...], currency: str = "", listed: bool = False) -> tuple[AddOnMatch, ...]:
    """Find the add-ons in a line about a dish with these `prices`.

    `listed` says that the line is known to list add-ons, so that a name and a price are enough.
    """
    if len(line) > _LONGEST_LINE or not (listed or hints_at("add_ons", line)):
        return ()
    text = line.translate(_FULL_WIDTH)
    sizes = [price.label for price in prices if price.label]
    surcharges = {one.start: one for one in surcharges_in(text, sizes, currency)}
    masked = _masked(text, list(surcharges.values()))
    # Among prices such as $2, a bare 2 is a count.
    has_signs = not all(one.is_bare for one in surcharges.values())
    offers: list[AddOnMatch] = []
    in_list, follows_offer = listed, False
    for start, end in _clauses(masked):
        if "." in masked[max(start - 2, 0) : start]:
            in_list = listed
        if opening := pattern("add_ons", "list_opening").match(masked, start, end):
            in_list = True
        if (surcharge := surcharges.get(masked.find(_PRICE, start, end))) is None:
            in_list, follows_offer = listed or bool(opening), False
            continue
        clause = masked[opening.end() if opening else start : end]
        if follows_offer and _is_another_price(clause):
            offers.pop()  # With "$1 / $2", we can't tell which price applies.
            follows_offer = False
            continue
        names, skipped = _names(clause, surcharge, prices, in_list and not (surcharge.is_bare and has_signs))
        bracketed = "".join(
            letter for letter, mask in zip(text[start:end], masked[start:end], strict=True) if mask == _BRACKETED
        )
        follows_offer = bool(names) and not _sets_a_condition(bracketed, sizes)
        if follows_offer:
            marks, unknown = _declared(bracketed), tuple(declared_in(bracketed, {}).unknown)
            add_ons = tuple(
                AddOn(name=name, prices=surcharge.prices, marks=marks, unknown_allergens=unknown) for name in names
            )
            offers.append(AddOnMatch(start + skipped, end, add_ons))
            in_list = True
    return tuple(offers)


def without_offers(line: str, offers: Sequence[AddOnMatch]) -> str:
    for offer in reversed(offers):
        line = f"{line[: offer.start].rstrip(' ,;/·|')}{line[offer.end :]}"
    return re.sub(r" ?(?:\( ?\)|\[ ?\])|(?<=\.)\.", "", line).lstrip(" ,;/·|.").rstrip(" ,;/·|※•*–—-")


def _masked(text: str, surcharges: Sequence[Surcharge]) -> str:
    """Mask prices and bracketed text, so that their punctuation doesn't end a clause. The length stays the same."""
    for one in surcharges:
        text = text[: one.start] + _PRICE * (one.end - one.start) + text[one.end :]
    text = _BRACKETED_PRICE.sub(rf" \1{_BRACKETED}", text)
    text = _BRACKETED_WORDS.sub(lambda bracketed: _BRACKETED * len(bracketed[0]), text)
    return _LIST_WITH_ONE_PRICE.sub(lambda found: found[0].replace(",", "/"), text)


def _clauses(masked: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each clause. A clause has at most one price."""
    for clause in _CLAUSE.finditer(masked):
        has_several = len(re.findall("¤+", clause[0])) > 1
        for part in _UP_TO_PRICE.finditer(masked, *clause.span()) if has_several else [clause]:
            if words := part[0].lstrip(" /·-"):
                yield part.end() - len(words), part.start() + len(part[0].rstrip())


def _is_another_price(clause: str) -> bool:
    words = " ".join(re.findall(r'[\w"]+', re.sub(r"\b(?:or|to|for)\b", "", clause)))
    return not words or (is_size(words) and "+" not in clause)


def _names(clause: str, surcharge: Surcharge, prices: Sequence[Price], in_list: bool) -> tuple[list[str], int]:
    """Return the names of the add-ons in a clause, and the offset at which the text about them starts."""
    if len(clause) > _LONGEST_CLAUSE or not surcharge.prices:
        return [], 0
    short = " ".join(re.sub("¤+", _PRICE, clause).replace(_BRACKETED, " ").split())
    in_list = in_list and not pattern("add_ons", "variant").search(short)
    if surcharge.is_bare and "+ ¤" in short:
        return [], 0  # a set: "Burger + 2"
    # The most that each kind of form may add, as a share of the dish's price.
    limits = {"plain_forms": 4, "unsure_forms": 1 if in_list else 0.6, "listed_forms": 0.99 if in_list else 0}
    for kind, most in limits.items():
        for form in forms("add_ons", kind) if _is_plausible(surcharge, prices, most) else ():
            if (found := form.fullmatch(short)) and (names := _named_by(found, prices)):
                verb = pattern("add_ons", "add").search(clause) if "start" in found.groupdict() else None
                return names, verb.start() if verb else 0
    return [], 0


def _is_plausible(surcharge: Surcharge, prices: Sequence[Price], most: float) -> bool:
    """Return whether the amount is plausible for the dish. If not, it is in other units or is not a surcharge."""
    if not prices:
        return most > 1
    cheapest = float(min(price.amount for price in prices))
    return all(cheapest / 300 <= price.amount <= cheapest * most for price in surcharge.prices)


def _named_by(found: re.Match[str], prices: Sequence[Price]) -> list[str]:
    listed = found.groupdict().get("listed")
    text = listed or found["name"]
    # With no "add" before it, where the name starts is a guess: "fries or salad +$2", "basil Vegan cheese +$2".
    if not listed and (" or " in text or (text[0].islower() and re.search(r" [A-Z][a-z]", text))):
        return []
    parts = (part.strip(" :+-–—") for part in pattern("add_ons", "alternatives").split(text))
    names = [pattern("add_ons", "around_name").sub("", part) for part in parts if part]
    sizes = [price.label for price in prices if price.label]
    return names if all(_is_a_name(name, sizes, 5 if listed else 4) for name in names) else []


def _is_a_name(name: str, sizes: Sequence[str], most_words: int) -> bool:
    words = [word for word in name.split() if not word[0].isdigit()]
    if not 0 < len(words) <= (2 if HANGUL.search(name) else most_words) or re.search(r"[^\w '’&-]", name):
        return False
    # One of the dish's own sizes has its price already.
    return not pattern("add_ons", "not_a_name").search(name) and not size_named(name, sizes)


def _sets_a_condition(bracketed: str, sizes: Sequence[str]) -> bool:
    """Return whether bracketed text limits the add-on, as "(large only)" and "(sold out)" do."""
    if not bracketed.strip(")]"):
        return False
    is_limited = pattern("hours", "only").search(bracketed) or hours_in(bracketed).periods or says_sold_out(bracketed)
    return bool(is_limited or size_named(bracketed.strip("()[]"), sizes))


def _declared(bracketed: str) -> tuple[Mark, ...]:
    levels = parse_attributes(bracketed, {}).levels
    return tuple(Mark(allergen=allergen, level=levels[allergen], basis="declared") for allergen in sorted(levels))
