"""What a cell says of a dish in words: "밀, 대두 (땅콩 혼입 가능)", "vegan, gluten free", "1, 3, 7"."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ... import words
from ...documents.text_styles import SUPERSCRIPT_DIGITS
from ...text.korean import HANGUL
from ..allergens import ALLERGENS, foods_in, ingredients_named
from ..allergens.foods import kinds_of, narrowest, parts_of
from ..allergens.mentions import food_names
from ..allergens.wording import without_assurances
from ..model import Level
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
"""From a mark's `mark_key` to its meaning: a level, "none", or words such as "egg" or "vegan"."""

CODE = r"\d{1,2}[a-h]?|[A-Z][A-Za-z]?\d?|[a-z]\d?|VGN|[GD]F[OA]|[^\w\s,./;:()\[\]&'\"+-]"
_SUREST_FIRST: tuple[Level, ...] = ("contains", "removable", "may_contain", "usually")
_ITEM_BREAK = re.compile(r"[,/·ㆍ、+&]|\band\b|\bor\b| 및 | - ", re.IGNORECASE)
_HEALTH_WARNING = re.compile(r"(?:consum|eating)[^.]{0,200}?food.?borne[^.,]*", re.IGNORECASE)
_CLAUSE = re.compile(r"[(\[]([^()\[\]]*)[)\]]|([^()\[\].;|\n※]+)")


@dataclass(slots=True)
class Claims:
    levels: dict[str, Level] = field(default_factory=dict)
    covers: set[str] = field(default_factory=set)
    diets: set[str] = field(default_factory=set)
    unsuited_diets: set[str] = field(default_factory=set)
    spicy: bool | None = None
    sold_out: bool = False
    unread: list[str] = field(default_factory=list)
    """The items that meant nothing known."""
    unknown: list[str] = field(default_factory=list)
    """The words that meant nothing known, where allergens were being stated."""

    @property
    def has_allergen_data(self) -> bool:
        return bool(self.levels or self.covers or self.unknown)

    def mark(self, allergens: Iterable[str], level: Level) -> None:
        """Where two sources disagree, the allergen counts, and at the surer level."""
        for allergen in allergens:
            if self.levels.setdefault(allergen, level) != level:
                self.levels[allergen] = min(level, self.levels[allergen], key=_SUREST_FIRST.index)

    def add(self, other: "Claims") -> None:
        for allergen, level in other.levels.items():
            if self.levels.setdefault(allergen, level) != level:
                self.mark([allergen], level)
        self.unknown += other.unknown
        self.covers |= other.covers
        self.diets |= other.diets
        self.unsuited_diets |= other.unsuited_diets
        self.spicy = self.spicy or (self.spicy if other.spicy is None else other.spicy)
        self.sold_out |= other.sold_out


@lru_cache(maxsize=8192)
def named_in(text: str) -> frozenset[str]:
    """The allergens and other ingredients that a text names anywhere."""
    return frozenset([text]) if text in ALLERGENS else ingredients_named(spaced(text))


@lru_cache(maxsize=8192)
def allergen_names(text: str) -> frozenset[str]:
    """The allergens of a text that names them and nothing else: "Tree nuts (almond)", but not "Egg fried rice"."""
    if text in ALLERGENS:
        return frozenset([text])
    if len(text) > 160 or not (named := named_in(text).intersection(ALLERGENS)):
        return frozenset()
    rest = cell_words("contains").blanked(spaced(unbracketed(text)))
    strays = [word for word in rest.split() if not word.isdigit() and not (word.isascii() and len(word) == 1)]
    kinds = {*ALLERGENS, *words.load("allergens")["groups"]}
    own = [word for word in strays if food_names().get(word) in kinds]
    others = (word for word in strays if word not in own)
    fits = all(is_heading_word(word, "filler") or is_heading_word(word, "beside_allergens") for word in others)
    return named if own and fits else frozenset()


@lru_cache(maxsize=4096)
def free_of(text: str) -> frozenset[str]:
    """The allergens of a text that only says they are absent: "gluten-free", "no nuts"."""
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
    """Circled and raised numbers as a list: ①⑤ and ¹⁵ would otherwise run together, or into the word before."""
    text = re.sub(r"[①-⑳]", lambda number: f" {number[0]}. ", text)
    return unicodedata.normalize("NFKC", re.sub(f"[{SUPERSCRIPT_DIGITS}]+", r" \g<0>", text))


def read_claims(cell: str, legend: Legend) -> Claims:
    claims = Claims()
    for item, level in _items(without_assurances(spelled_out(cell)), legend):
        _read_item(item, level, claims)
    return claims


def read_list(cell: str, legend: Legend) -> Claims:
    """For a text that states allergens, where every word must be known."""
    text = _HEALTH_WARNING.sub("", cell)
    claims = read_claims(text, legend)
    for item, level in _items(without_assurances(spelled_out(text)), legend):
        if item in ALLERGENS or mark_key(item) in words.load("menu_marks")["abbreviations"]:
            continue
        if meaning := legend.get(mark_key(unknown := unknown_in(item))):
            _read_item(meaning, level, claims)
        elif unknown:
            claims.unknown.append(unknown)
        elif not free_of(item) and named_in(item).isdisjoint(ALLERGENS):
            # Pesto and oats are listed for what they usually hold.
            prepared = (food for food in foods_in(item) if "meat" not in kinds_of(food))
            claims.mark(narrowest(part.food for food in prepared for part in parts_of(food)), "may_contain")
    return claims


def _items(text: str, legend: Legend) -> Iterator[tuple[str, Level]]:
    """Each item of a list, in words, with the level that the words around it give it."""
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
            level = level if HANGUL.search(item) or own in (None, "removable") else own or level
    return iter(found)


def _decoded(item: str, legend: Legend) -> list[str]:
    """An item with its codes looked up: "1 3 7", "ACG", "may contain N"."""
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
    """A letter after a number tells its kinds apart: 8a is one of the nuts that 8 stands for."""
    return legend.get(mark_key(code)) or legend.get(re.sub(r"(?<=\d)[a-h]$", "", code), code)


def _read_item(item: str, level: Level, claims: Claims) -> None:
    if written_out := words.load("menu_marks")["abbreviations"].get(mark_key(item)):
        item, level = written_out, level_in(written_out) or level
    if absent := free_of(item):
        claims.covers |= absent
    elif says_only(item, "sold_out"):
        claims.sold_out = True
    elif says_only(item, "mild") or says_only(item, "spicy"):
        claims.spicy = says_only(item, "spicy")
    elif says_only(item, "non_vegetarian"):
        claims.unsuited_diets |= {"vegetarian", "vegan"}
    elif says_only(item, "vegan"):
        claims.diets |= {"vegetarian", "vegan"}
    elif says_only(item, "vegetarian"):
        claims.diets.add("vegetarian")
    elif named := named_in(item):
        claims.mark(named, "may_contain" if item.endswith("?") else level)
    elif not says_nothing_is_in_it(item) and not (level_in(item) and len(item.split()) < 4):
        claims.unread.append(item)


@lru_cache(maxsize=4096)
def says_nothing_is_in_it(cell: str) -> bool:
    """ "None", "없음", "No known allergens"."""
    rest = cell_words("none").blanked(spaced(cell))
    rest = heading_words("nothing").blanked(cell_words("contains").blanked(rest))
    return (mark_kind(cell) == "no" and len(cell) != 1) or cell in "-–—0무" or (says(cell, "none") and not rest.strip())


def declared_in(prose: str, legend: Legend) -> Claims:
    """What a description or a note declares outright: "Contains: milk", "may contain nuts", "땅콩 함유"."""
    claims = Claims()
    if not may_say(prose, "declaration"):
        return claims
    for sentence in re.split(r"[.\n]\s+(?!\d)|\n", without_assurances(_HEALTH_WARNING.sub("", prose))):
        cue = may_say(sentence.replace("함유량", "함량 "), "declaration")
        if not cue or (says(sentence, "absence") and not says(sentence, "may_contain")):
            continue
        cue_text = cue.meanings[0]
        start = max(sentence.rfind("(", 0, cue.start), 0) if HANGUL.search(cue_text) else cue.start
        stated = _statement(sentence, start, cue.start)
        read = read_claims(sentence[start:], legend)
        if is_list(stated) and (":" in stated or says(cue_text, "states")):
            read.add(listed := read_list(stated, legend))
            claims.unknown += listed.unknown
        for allergen, level in read.levels.items():
            unsure = says(cue_text, "may_contain") and start == 0
            claims.mark([allergen], "may_contain" if unsure else level)
    return claims


def _statement(sentence: str, start: int, cue: int) -> str:
    """The part of a sentence that a cue governs: from a label such as "알레르기:", and within its brackets."""
    text = sentence[cue if ":" in sentence[cue:] else start :]
    return text.partition(")")[0] if sentence.count("(", 0, cue) > sentence.count(")", 0, cue) else text
