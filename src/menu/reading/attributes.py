"""Parses a dish's allergens, diets and tags from text: "밀, 대두 (땅콩 혼입 가능)", "vegan, gluten free", "1, 3, 7"."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ... import words
from ...documents.text_styles import SUPERSCRIPT_DIGITS
from ...text.korean import HANGUL
from ..allergens import ALLERGENS, foods_in, ingredients_named
from ..allergens.dish_text import without_assurances
from ..allergens.foods import kinds_of, narrowest, parts_of
from ..allergens.mentions import food_names
from ..model import LEVELS, Level
from .phrases import (
    cell_words,
    heading_words,
    is_heading_word,
    mark_key,
    mark_kind,
    may_say,
    says,
    says_only,
    spaced,
    unbracketed,
)
from .unknown_words import is_list, unknown_in

Legend = Mapping[str, str]
"""Maps a mark's `mark_key` to its meaning: a level, "none", or words such as "egg" or "vegan"."""

CODE = r"\d{1,2}[a-h]?|[A-Z][A-Za-z]?\d?|[a-z]\d?|VGN|[GD]F[OA]|[^\w\s,./;:()\[\]&'\"+-]"
_ITEM_BREAK = re.compile(r"[,/·ㆍ、+&]|\band\b|\bor\b| 및 | - ", re.IGNORECASE)
_HEALTH_WARNING = re.compile(r"(?:consum|eating)[^.]{0,200}?food.?borne[^.,]*", re.IGNORECASE)
_CLAUSE = re.compile(r"[(\[]([^()\[\]]*)[)\]]|([^()\[\].;|\n※]+)")


@dataclass(slots=True)
class DishAttributes:
    """What a file says about a dish's allergens, diets, spiciness and availability."""

    levels: dict[str, Level] = field(default_factory=dict)
    covers: set[str] = field(default_factory=set)
    diets: set[str] = field(default_factory=set)
    unsuited_diets: set[str] = field(default_factory=set)
    spicy: bool | None = None
    sold_out: bool = False
    unparsed: list[str] = field(default_factory=list)
    """The list items that could not be parsed."""
    unknown: list[str] = field(default_factory=list)
    """The unknown words in a list of allergens."""

    @property
    def has_allergen_data(self) -> bool:
        return bool(self.levels or self.covers or self.unknown)

    def mark(self, allergens: Iterable[str], level: Level) -> None:
        """Add allergens at a level. If one is already there at another level, the more certain level is kept."""
        for allergen in allergens:
            if self.levels.setdefault(allergen, level) != level:
                self.levels[allergen] = min(level, self.levels[allergen], key=LEVELS.index)

    def add(self, other: "DishAttributes") -> None:
        for allergen, level in other.levels.items():
            if self.levels.setdefault(allergen, level) != level:
                self.mark([allergen], level)
        self.unknown += other.unknown
        self.covers |= other.covers
        self.diets |= other.diets
        self.unsuited_diets |= other.unsuited_diets
        if not self.spicy and other.spicy is not None:
            self.spicy = other.spicy
        self.sold_out |= other.sold_out


@lru_cache(maxsize=8192)
def named_in(text: str) -> frozenset[str]:
    """Return the allergens and other ingredients that are named anywhere in a text."""
    return frozenset([text]) if text in ALLERGENS else ingredients_named(spaced(text))


@lru_cache(maxsize=8192)
def allergen_names(text: str) -> frozenset[str]:
    """Return the allergens of a text that names nothing else: "Tree nuts (almond)", but not "Egg fried rice"."""
    if text in ALLERGENS:
        return frozenset([text])
    if len(text) > 160 or not (named := named_in(text).intersection(ALLERGENS)):
        return frozenset()
    rest = cell_words("contains").blanked(spaced(unbracketed(text)))
    remaining = [word for word in rest.split() if not word.isdigit() and not (word.isascii() and len(word) == 1)]
    kinds = {*ALLERGENS, *words.load("allergens")["groups"]}
    own = [word for word in remaining if food_names().get(word) in kinds]
    others = (word for word in remaining if word not in own)
    fits = all(is_heading_word(word, "filler") or is_heading_word(word, "beside_allergens") for word in others)
    return named if own and fits else frozenset()


@lru_cache(maxsize=4096)
def free_of(text: str) -> frozenset[str]:
    """Return the allergens of a text that only says that they are absent: "gluten-free", "no nuts"."""
    if (unassured := without_assurances(text)) != text and not spaced(unassured):
        return named_in(text).intersection(ALLERGENS)
    rest = " ".join(cell_words("none").blanked(spaced(text)).split())
    return (
        allergen_names(rest)
        if says(text, "none") and not (says(rest, "negation") or says(text, "removable"))
        else frozenset()
    )


def level_in(text: str) -> Level | None:
    levels: tuple[Level, ...] = ("removable", "may_contain", "contains")
    return next((level for level in levels if says(text, level)), None)


def spelled_out(text: str) -> str:
    """Write circled and superscript numbers as plain digits, with spaces so that ①⑤ doesn't become 15."""
    text = re.sub(r"[①-⑳]", lambda number: f" {number[0]}. ", text)
    return unicodedata.normalize("NFKC", re.sub(f"[{SUPERSCRIPT_DIGITS}]+", r" \g<0>", text))


def parse_attributes(cell: str, legend: Legend) -> DishAttributes:
    attributes = DishAttributes()
    for item, level in _items(without_assurances(spelled_out(cell)), legend):
        _parse_item(item, level, attributes)
    return attributes


def parse_allergen_list(cell: str, legend: Legend) -> DishAttributes:
    """Parse a list of allergens. Unlike `parse_attributes`, this records every unknown word."""
    text = _HEALTH_WARNING.sub("", cell)
    attributes = parse_attributes(text, legend)
    for item, level in _items(without_assurances(spelled_out(text)), legend):
        if item in ALLERGENS or mark_key(item) in words.load("menu_marks")["abbreviations"]:
            continue
        if meaning := legend.get(mark_key(unknown := unknown_in(item))):
            _parse_item(meaning, level, attributes)
        elif unknown:
            attributes.unknown.append(unknown)
        elif not free_of(item) and named_in(item).isdisjoint(ALLERGENS):
            # A food such as pesto or oats is in the list because of the allergens that it usually has.
            prepared = (food for food in foods_in(item) if "meat" not in kinds_of(food))
            attributes.mark(narrowest(part.food for food in prepared for part in parts_of(food)), "may_contain")
    return attributes


def _items(text: str, legend: Legend) -> list[tuple[str, Level]]:
    """Return each item of a list, with its code looked up, and the level that the words around it give it."""
    found: list[tuple[str, Level]] = []
    for clause in _CLAUSE.finditer(re.sub(r"(?<=\d)\.(?= ?\d)", ",", text)):
        items = [word for item in _ITEM_BREAK.split(clause[1] or clause[2] or "") for word in _decoded(item, legend)]
        if clause[1] and found and not any(map(named_in, items)) and (qualifier := level_in(clause[1])):
            found[-1] = (found[-1][0], qualifier)
            continue
        # English puts "may contain" before its list, and Korean after.
        closes_list = items and (found or len(items) == 1) and HANGUL.search(items[-1])
        level: Level = (level_in(items[-1]) if closes_list else None) or "contains"
        for item in items:
            own = level_in(item)
            found.append((item, own or level))
            if own and own != "removable" and not HANGUL.search(item):
                level = own
    return found


def _decoded(item: str, legend: Legend) -> list[str]:
    """Replace an item's codes with their meanings, as in "1 3 7", "ACG" or "may contain N"."""
    item = item.strip(" :*'\"{}") or item.strip()
    if mark_key(item) in legend:
        return [legend[mark_key(item)]]
    if item.isalpha() and item.isupper() and all(letter.lower() in legend for letter in item) and not named_in(item):
        return [legend[letter.lower()] for letter in item]
    parts = re.findall(r"\w+|[^\w\s:\ufe0f]", item)
    codes = [part for part in parts if re.fullmatch(CODE, part)]
    if len(codes) == len(parts) and not mark_kind(item):
        return [looked_up(code, legend) for code in codes]
    if len(parts) - len(codes) > 3:
        codes = [code for code in codes if looked_up(code, legend) != code]  # in a sentence, "If" and "a" are words
    if codes and not named_in(item) and level_in(item):
        return [item, *(looked_up(code, legend) for code in codes)]
    return [item] if item else []


def looked_up(code: str, legend: Legend) -> str:
    """Return a code's meaning, or else the code. If "8a" is not in the legend, it means the same as "8"."""
    return legend.get(mark_key(code)) or legend.get(re.sub(r"(?<=\d)[a-h]$", "", code), code)


def _parse_item(item: str, level: Level, attributes: DishAttributes) -> None:
    if written_out := words.load("menu_marks")["abbreviations"].get(mark_key(item)):
        item, level = written_out, level_in(written_out) or level
    if absent := free_of(item):
        attributes.covers |= absent
    elif says_only(item, "sold_out"):
        attributes.sold_out = True
    elif says_only(item, "mild") or says_only(item, "spicy"):
        attributes.spicy = says_only(item, "spicy")
    elif says_only(item, "non_vegetarian"):
        attributes.unsuited_diets |= {"vegetarian", "vegan"}
    elif says_only(item, "vegan"):
        attributes.diets |= {"vegetarian", "vegan"}
    elif says_only(item, "vegetarian"):
        attributes.diets.add("vegetarian")
    elif named := named_in(item):
        attributes.mark(named, "may_contain" if item.endswith("?") else level)
    elif not says_no_allergens(item) and not (level_in(item) and len(item.split()) < 4):
        attributes.unparsed.append(item)


@lru_cache(maxsize=4096)
def says_no_allergens(cell: str) -> bool:
    """Return whether a cell says that there are no allergens: "None", "없음", "No known allergens"."""
    rest = cell_words("none").blanked(spaced(cell))
    rest = heading_words("nothing").blanked(cell_words("contains").blanked(rest))
    return (mark_kind(cell) == "no" and len(cell) != 1) or cell in "-–—0무" or (says(cell, "none") and not rest.strip())


def declared_in(prose: str, legend: Legend) -> DishAttributes:
    """Return the allergens that a description or a note declares: "Contains: milk", "may contain nuts", "땅콩 함유"."""
    attributes = DishAttributes()
    if not may_say(prose, "declaration"):
        return attributes
    for sentence in re.split(r"[.\n]\s+(?!\d)|\n", without_assurances(_HEALTH_WARNING.sub("", prose))):
        cue = may_say(sentence.replace("함유량", "함량 "), "declaration")
        if not cue or (says(sentence, "absence") and not says(sentence, "may_contain")):
            continue
        cue_text = cue.meanings[0]
        start = max(sentence.rfind("(", 0, cue.start), 0) if HANGUL.search(cue_text) else cue.start
        stated = _statement(sentence, start, cue.start)
        parsed = parse_attributes(sentence[start:], legend)
        if is_list(stated) and (":" in stated or says(cue_text, "states")):
            parsed.add(listed := parse_allergen_list(stated, legend))
            attributes.unknown += listed.unknown
        for allergen, level in parsed.levels.items():
            unsure = says(cue_text, "may_contain") and start == 0
            attributes.mark([allergen], "may_contain" if unsure else level)
    return attributes


def _statement(sentence: str, start: int, cue: int) -> str:
    """Return the part of a sentence that lists the allergens.

    It starts at a label such as "알레르기:", if there is one. If the cue is in brackets, it ends with them.
    """
    text = sentence[cue if ":" in sentence[cue:] else start :]
    return text.partition(")")[0] if sentence.count("(", 0, cue) > sentence.count(")", 0, cue) else text
