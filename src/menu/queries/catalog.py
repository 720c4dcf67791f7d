"""Indexes a menu once, so that a turn never has to go through all of it."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from ... import words
from ...text.korean import is_hangul
from ...text.language import Language, language_of
from ...text.normalizing import folded
from ...text.phrases import Phrases, key_of
from ...text.sounds import romanized
from ..allergens import foods_of
from ..model import Dish, Menu
from .lookalikes import Lookalikes, Terms
from .money import lowest_price
from .vocabulary import COURSES, vocabulary

MOST_CATALOGS = 16

TermSet = frozenset[str]

_BRACKETED = re.compile(r"\s*[(\[][^)\]]*[)\]]")
_ALTERNATIVES = re.compile(r"[,/]|\bor\b")
_MENU = re.compile(r" (?:menu|dishes|specials?)$| ?(?:메뉴|특선|류)$", re.IGNORECASE)
_COUNT = re.compile(r"\d+ ?(?:pcs?|pieces?|조각|피스|[cm]l|oz)", re.IGNORECASE)
_ACCOMPANIMENT = re.compile(r"\b(?:with|in|on)\b|[+&/]")


@dataclass(frozen=True, eq=False)
class MenuEntry:
    """A dish in a catalog, with the terms that find it."""

    key: str
    """The dish's name, with its section if others share it. Threads store this, since a menu may change."""
    position: int
    place_in_section: int
    dish: Dish
    sections: tuple[str, ...]
    """The sections that tell it apart from other dishes of its name. Empty if there are no others."""
    course: str
    spellings: tuple[frozenset[str], ...]
    """The terms of each way to name it."""
    terms: frozenset[str]
    """All that its names and categories say that it is."""
    described: frozenset[str]
    """What else its description and allergen data mention."""

    def name(self, language: Language) -> str:
        name = in_language((self.dish.name, *self.dish.aliases), language)
        return f"{name} ({in_language(self.sections, language)})" if self.sections else name

    def category(self, language: Language) -> str:
        return in_language((self.dish.category, *self.dish.category_aliases), language)

    def description(self, language: Language) -> str:
        lines = [line.strip() for line in self.dish.description.splitlines() if line.strip()]
        lines = [line for line in lines if line != self.dish.name]
        lines = [line for line in lines if language_of(line) == language] or lines
        # A third language in the same script shows in how few of its words we know.
        known = {line: vocabulary().share_known(folded(line)) for line in lines}
        return "\n".join(line for line in lines if is_hangul(line) or known[line] >= max(known.values()) / 3)

    @cached_property
    def without_size(self) -> frozenset[str]:
        """Returns the terms of its name, without a size or a count of pieces."""
        name = self.dish.name
        terms = vocabulary().terms_in(folded(_COUNT.sub("", name)))
        return frozenset(term for term in terms if not vocabulary().is_a(term, "size")) or frozenset([name])

    @cached_property
    def variants(self) -> list[str]:
        """Returns the drinks that one row stands for: "Coke, Sprite" under Soda, or 콜라/사이다."""
        listing = self.dish.name if "/" in self.dish.name else self.dish.description.partition("\n")[0]
        pieces = [piece.strip() for piece in _ALTERNATIVES.split(listing)]
        is_a_list = len(pieces) > 1 and all(0 < len(piece.split()) <= 4 for piece in pieces)
        return pieces if is_a_list and self.course == "drink" else []

    def has(self, term: str) -> bool:
        return term in self.terms or term in self.described


def in_language(names: tuple[str, ...], language: Language) -> str:
    return next((name for name in names if name and language_of(name) == language), names[0])


class Catalog:
    """A menu's dishes, indexed by term.

    `by_name_term` has the dishes with a term in a name, `by_kind` those that are of that kind, and
    `by_content` also those that contain it.
    """

    def __init__(self, menu: Menu) -> None:
        self.menu = menu
        self._terms: dict[str, list[str]] = {}
        self.entries = list(self._entries())
        self.by_key = {entry.key: entry for entry in self.entries}
        self.by_price = sorted((e for e in self.entries if e.dish.prices), key=lambda e: lowest_price(e.dish) or 0)
        self.with_allergen_data = {entry for entry in self.entries if entry.dish.covers}
        self.with_hours = [entry for entry in self.entries if entry.dish.hours]
        self.names = Phrases((name, entry) for entry in self.entries for name in _typed_names(entry))
        self.by_name_term: dict[str, set[MenuEntry]] = defaultdict(set)
        self.by_kind: dict[str, set[MenuEntry]] = defaultdict(set)
        self.by_content: dict[str, set[MenuEntry]] = defaultdict(set)
        for entry in self.entries:
            for term in frozenset().union(*entry.spellings):
                self.by_name_term[term].add(entry)
            for term in entry.terms:
                self.by_kind[term].add(entry)
            for term in entry.terms | entry.described:
                self.by_content[term].add(entry)
        add_ons = {add_on.name for dish in menu.dishes for add_on in dish.add_ons}
        terms = {name: tuple(vocabulary().option_terms(name)) for name in add_ons}
        self.add_ons = Phrases((spelt, terms[name]) for name in add_ons for spelt in (name, " ".join(terms[name])))
        self._korean_names = "\n".join(key_of(name) for dish in menu.dishes for name in _names(dish) if is_hangul(name))
        own = self._own_words()
        self.words = Phrases((word, word) for word, terms in own.items() if terms == (word,))
        self.lookalikes = Lookalikes(own, across_scripts=True)

    def called(self, name: str) -> list[MenuEntry]:
        """Returns the dish with this key, or else the dishes with exactly this name."""
        return [self.by_key[name]] if name in self.by_key else list(self.names.meanings.get(key_of(name), ()))

    def is_part_of_a_name(self, word: str) -> bool:
        """Whether a word is part of a Korean name. Guests shorten names: 순두부 for 순두부찌개."""
        return len(word) > 1 and is_hangul(word) and word in self._korean_names

    def named_with(self, term: str) -> set[MenuEntry]:
        if vocabulary().knows(term) or not self.is_part_of_a_name(term):
            return self.by_name_term.get(term, set())
        names = {name.replace(" ", ""): e for e in self.entries for name in (e.dish.name, *e.dish.aliases)}
        # 짜장 is 짜장면, and not 간짜장 or 짜장면 세트.
        starting = sorted((name for name in names if name.startswith(term)), key=len)
        if starting and all(name.startswith(starting[0]) for name in starting):
            return {names[starting[0]]}
        return {entry for name, entry in names.items() if term in name}

    def terms_in(self, name: str) -> list[str]:
        if name not in self._terms:
            self._terms[name] = vocabulary().terms_in(folded(name))
        return self._terms[name]

    def _entries(self) -> Iterator[MenuEntry]:
        # An entrée is the main course in America, and what comes before it wherever a menu has mains too.
        entree = "starter" if any("main" in self.terms_in(dish.category) for dish in self.menu.dishes) else "main"
        seen: Counter[str] = Counter()
        sections: Counter[str] = Counter()
        for position, (dish, own) in enumerate(zip(self.menu.dishes, _own_sections(self.menu.dishes), strict=True)):
            name = f"{dish.name} ({own[0]})" if own else dish.name
            seen[name] += 1
            key = name if seen[name] == 1 else f"{name} #{seen[name]}"
            sections[dish.category] += 1
            yield MenuEntry(key, position, sections[dish.category], dish, own, *self._meaning(dish, own, entree))

    def _meaning(self, dish: Dish, own: Terms, entree: str) -> tuple[str, tuple[TermSet, ...], TermSet, TermSet]:
        plain = {frozenset(self.terms_in(name)) for name in _names(dish)}
        spellings = (*plain, *{terms.union(self.terms_in(section)) for terms in plain for section in own} - plain)
        headings = tuple(tuple(self.terms_in(heading)) for heading in (dish.category, *dish.category_aliases))
        by_heading, shared = _section(headings, entree)
        heads = [head for name in (dish.name, *dish.aliases) for head in self._head(name)]
        course = _course(heads, by_heading)
        in_names = _implied(frozenset().union(*plain))
        terms = shared | _implied({*heads, *dish.diets})
        terms |= in_names - _dish_kinds()
        also = {"entree": course == entree, "sweet": course == "dessert", "spicy": dish.spicy, course: True}
        terms |= {term for term, holds in also.items() if holds}
        mentioned = vocabulary().terms_in(folded(dish.description), is_name=False)
        described = in_names | _implied({*mentioned, *(food.replace("_", " ") for food in foods_of(dish))})
        denied = {term for term, holds in {"warm": "cold" in terms, "spicy": dish.spicy is False}.items() if holds}
        return course, spellings, terms - denied, described - terms - denied

    def _head(self, name: str) -> list[str]:
        """Returns the kind of dish that a name ends with: a pizza momo is a momo, and kimchi stew is a stew."""
        parts = (self.terms_in(part) for part in _ACCOMPANIMENT.split(_without_brackets(name)))
        first, *others = ([term for term in terms if term in _dish_kinds()] for terms in parts)
        later = [term for kinds in others for term in kinds[-1:] if not vocabulary().is_a(term, "condiment")]
        return first[-1:] or later[:1]

    def _own_words(self) -> dict[str, Terms]:
        """Returns this menu's words that no word file has, and pairs of them: 로간조쉬 is typed as one word."""
        own: dict[str, Terms] = {}
        for terms in self._terms.values():
            unknown = [t for t in terms if not vocabulary().knows(t) and not t.isdigit() and len(t) > 1]
            own |= {a + b: (a, b) for a, b in pairwise(unknown) if not is_hangul(a + b) and a + b not in own}
            own |= {term: (term,) for term in unknown}
        korean = (name for name in map(_without_brackets, self._terms) if is_hangul(name) and len(name) > 2)
        whole = {name: tuple(self.terms_in(name)) for name in list(korean) if self.terms_in(name)}
        return {spelt: terms for name, terms in whole.items() for spelt in (key_of(name), romanized(name))} | own


def _names(dish: Dish) -> list[str]:
    """Returns the ways to write a dish's name. Guests leave out "(5 pcs)", and say "and" for "&"."""
    names = [dish.name, *dish.aliases]
    names += [_without_brackets(name) for name in names]
    names += [name.replace("&", f" {word} ") for name in names for word in ("and", "n")]
    return list(dict.fromkeys(names))


def _own_sections(dishes: Sequence[Dish]) -> Iterator[Terms]:
    """Yields for each dish the sections that tell it apart from other dishes of its name."""
    namesakes = Counter(dish.name.casefold() for dish in dishes)
    listed = Counter((d.name.casefold(), title) for d in dishes for title in {d.category, *d.category_aliases})
    for dish in dishes:
        name, titles = dish.name.casefold(), filter(None, (dish.category, *dish.category_aliases))
        own = (title for title in titles if listed[name, title] < namesakes[name])
        yield tuple(_without_brackets(title) or title for title in own)


def _typed_names(entry: MenuEntry) -> list[str]:
    """Returns what a guest may type for a dish. A Korean name is also romanized, unless it is very short."""
    names = _names(entry.dish)
    names += [latin for name in names if is_hangul(name) and len(latin := romanized(name)) > 5]
    forms = words.load("menu_headings")["in_section"] if entry.sections else []
    titles = {short for title in entry.sections for short in (title, _MENU.sub("", title) or title)}
    titles.update(words.load("menu_headings")["for_children"] if "kids" in entry.terms else ())
    return names + [form.format(dish=name, section=title) for form in forms for name in names for title in titles]


def _without_brackets(name: str) -> str:
    return _BRACKETED.sub("", name) if "(" in name or "[" in name else name


@cache
def _dish_kinds() -> TermSet:
    return frozenset(term for term in ("dish", *vocabulary().kinds) if vocabulary().is_a(term, "dish"))


@lru_cache(maxsize=1_000)
def _section(headings: tuple[Terms, ...], entree: str) -> tuple[list[str], TermSet]:
    """Returns the courses that a section's headings name, and the terms that apply to every dish under them."""
    terms = [entree if term == "entree" else term for heading in headings for term in heading]
    courses = [term for term in terms if term in COURSES] or _courses(terms)
    return courses, _implied({term for heading in headings for term in _terms_for_all_dishes(heading)})


def _course(heads: list[str], by_heading: list[str]) -> str:
    """Returns a dish's course. The menu's own heading counts before the dish's name."""
    by_name = _courses(heads)[:1]
    if by_name and (by_name[0] in by_heading or (by_name == ["condiment"] and "side" in by_heading)):
        return by_name[0]
    courses = by_heading or by_name
    return courses[0] if courses else "main"


def _implied(terms: Collection[str]) -> frozenset[str]:
    return frozenset(terms).union(*filter(None, map(vocabulary().kinds.get, terms))).difference(COURSES)


def _courses(terms: list[str]) -> list[str]:
    return [course for term in terms for course in COURSES if vocabulary().is_a(term, course)]


def _terms_for_all_dishes(heading: Terms) -> list[str]:
    """Returns the terms of a heading that fit all its dishes. Not every dish under "Rice and Noodles" is a noodle."""
    kinds = [term for term in heading if term in _dish_kinds() and term not in COURSES]
    shared = frozenset.intersection(*map(vocabulary().above, kinds)) if kinds else frozenset()
    return [term for term in heading if term not in kinds] + list(shared)


_catalogs: dict[int, Catalog] = {}
_lock = threading.Lock()


def catalog_of(menu: Menu) -> Catalog:
    """Returns the menu's catalog. The first call for each menu blocks while the catalog is built."""
    with _lock:
        # A catalog keeps its menu alive, so no other object can take that id.
        _catalogs[id(menu)] = catalog = _catalogs.pop(id(menu), None) or Catalog(menu)
        if len(_catalogs) > MOST_CATALOGS:
            del _catalogs[next(iter(_catalogs))]
        return catalog
