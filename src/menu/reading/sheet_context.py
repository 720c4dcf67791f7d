"""Tracks the section titles, notes and allergen warnings around the dishes of a sheet."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache

from ..allergens import ALLERGENS
from ..allergens.mentions import misspelt
from ..note_patterns import pattern
from .attributes import DishAttributes, Legend, declared_in, named_in
from .entries import RawEntry, ReadResults, quoted
from .note_rows import NoteRow, attach, is_bookkeeping, looks_like_a_dish, looks_like_a_note
from .phrases import cell_words, is_heading_word, says, spaced
from .sheets import Row, Sheet

_MOST_NOTES = 100
_TITLE_TRIM = " :=-*#[]<>【】〈〉《》■□▶►●◆◇─—_~"


@dataclass
class SheetContext:
    """The state that is kept from one table of a sheet to the next."""

    sheet: Sheet
    legend: Legend
    sections: list[str]
    entries: list[RawEntry] = field(default_factory=list)
    warnings: list[tuple[str, str, DishAttributes]] = field(default_factory=list)
    """The place, text and allergens of each note such as "all our cakes may contain nuts"."""
    notes: list[tuple[NoteRow, str]] = field(default_factory=list)
    """Each note, with the message to report if the sheet turns out not to be for guests."""
    skipped_rows: int = 0
    """How many rows looked like dishes but were skipped."""

    def note(self, row: Row, results: ReadResults, is_for_guests: bool = False) -> None:
        text = " ".join(dict.fromkeys(row.filled)).lstrip("※ ")
        place = f"{self.sheet.place}, row {row.number}"
        self.skipped_rows += looks_like_a_dish(text)
        declared = declared_in(text, self.legend)
        skipped = f"{place}: skipped {quoted(text)}, which is not a dish."
        if declared.levels and _is_a_warning(text):
            self.warnings.append((place, text, declared))
            skipped = ""
        if row.number in self.sheet.hidden_rows:
            return
        if len(self.notes) < _MOST_NOTES and (is_for_guests or _is_for_guests(row, text)):
            note = NoteRow(text.lstrip("* "), len(self.entries), tuple(self.sections), _is_flagged(row))
            self.notes.append((note, skipped))
        elif skipped:
            results.problems.append(skipped)

    def apply_notes(self, results: ReadResults, file_has_dishes: bool) -> None:
        """Add the notes to the menu and its dishes.

        A sheet with no dishes may be private, so guests see its notes only if it has a name such as "Notes".
        """
        title = self.sheet.title
        is_shown = self.entries or (pattern("rows", "sheet_of_notes").fullmatch(title) if title else file_has_dishes)
        for note, skipped in self.notes:
            if is_shown and not self.sheet.hidden:
                results.notes.append(note.text)
                attach(note, self.entries or results.entries)
            elif skipped:
                results.problems.append(skipped)

    def apply_warnings(self, results: ReadResults) -> None:
        """Apply each warning to the section that it names, or else to every dish of the sheet.

        If the sheet has no dishes, its warnings apply to the whole menu.
        """
        entries = self.entries or results.entries
        categories = {category for entry in entries for category in entry.categories}
        for place, text, declared in self.warnings:
            allergens = list(declared.levels)
            # A warning is prose, so only a word that looks like an allergen misspelt counts as unknown.
            unknown = [word for word in declared.unknown if misspelt(word.lower())]
            about = {category for category in categories if _is_only_about(text, category)}
            for entry in entries:
                if not about or about.intersection(entry.categories):
                    entry.attributes.mark(allergens, "may_contain")
                    entry.attributes.unknown += unknown
            scope = f"every dish under {min(about)}" if about else "every dish"
            results.problems.append(f"{place}: because of {quoted(text)}, {scope} may contain {', '.join(allergens)}.")


def allergens_warned_of(note: str, section: str, sections: Collection[str]) -> set[str]:
    """Return the allergens that, according to a note of the menu, any dish in this section may contain."""
    about = [other for other in sections if _is_only_about(note, other)]
    return set(declared_in(note, {}).levels) if (section in about or not about) and _is_a_warning(note) else set()


def _is_a_warning(note: str) -> bool:
    """Return whether a note is a warning. Others only list the tracked allergens, or ask guests to tell the staff."""
    if says(note, "may_contain") or says(note, "coverage"):
        return says(note, "may_contain")
    sentences = re.split(r"(?<!e\.g)[.;!]\s", note)
    return not says(note, "tell_us") or any(
        named_in(_without_request(text)).intersection(ALLERGENS) for text in sentences
    )


def _without_request(sentence: str) -> str:
    """Remove a request such as "if you have a nut allergy, tell us" or "tell us of any allergy to milk"."""
    requests = cell_words("tell_us").find(text := spaced(sentence))
    if not requests or says(sentence, "states"):
        return sentence
    return "" if says(sentence, "advice") else text[: requests[0].start]


def _is_flagged(row: Row) -> bool:
    return row.filled[0].startswith(("※", "*"))


def _is_for_guests(row: Row, text: str) -> bool:
    if is_bookkeeping(text):
        return False
    if looks_like_a_note(text):
        return True
    if len(set(row.filled)) > 1:
        return False
    is_flagged = _is_flagged(row) and len(text.split()) > (2 if text.isascii() else 1)
    return is_sentence(text) or (is_flagged and not pattern("rows", "title").search(text))


def _is_only_about(note: str, category: str) -> bool:
    """Return whether a note starts with the category, as in "All our burgers contain" or "모든 디저트는"."""
    text, end = spaced(note), 0
    rest = re.compile(rf" ?{re.escape(spaced(category))}(?:s? (?:may|contain|are)|[은는에])")
    for match in cell_words("everything").find(text):
        if text[end : match.start].strip():
            break
        if rest.match(text, end := match.end):
            return True
    return False


def is_styled_as_title(text: str) -> bool:
    if text.endswith(":") or text.startswith(tuple("[<【〈《=#■□▶►◆◇─—-")):
        return True
    return all(is_heading_word(part, "sections") for part in re.split(r" and |[&/,]", text))


def is_sentence(text: str) -> bool:
    words = len(re.findall(r"\w[^ ]*", text))
    return words > 7 or text.startswith("※") or (words > 2 and bool(re.search(r"[.!]$|니다|세요|^\*[^*]|: ", text)))


@lru_cache(maxsize=4096)
def title_in(text: str) -> str:
    return " ".join(text.split()).strip(_TITLE_TRIM)
