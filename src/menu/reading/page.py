"""What surrounds the dishes on a sheet: section titles, and notes."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from .claims import Legend, declared_in
from .entries import Entry, Findings, quoted
from .phrases import is_heading_word, phrase, says, spaced
from .sheets import Row, Sheet

_TITLE_TRIM = " :=-*#[]<>【】〈〉《》■□▶►●◆◇─—_~"


@dataclass
class Page:
    """What carries over from one table of a sheet to the next."""

    sheet: Sheet
    legend: Legend
    sections: list[str]
    entries: list[Entry] = field(default_factory=list)
    warnings: list[tuple[str, str, list[str]]] = field(default_factory=list)
    """The place, text and allergens of each note such as "all our cakes may contain nuts"."""

    def note(self, row: Row, findings: Findings) -> None:
        text = " ".join(row.filled).lstrip("※ ")
        place = f"{self.sheet.place}, row {row.number}"
        allergens = list(declared_in(text, self.legend).levels)
        if allergens and (says(text, "may_contain") or not says(text, "coverage")):
            self.warnings.append((place, text, allergens))
        else:
            findings.problems.append(f"{place}: skipped {quoted(text)}, which is not a dish.")

    def apply_warnings(self, findings: Findings) -> None:
        """To the section that a note is about, or else to the sheet; from a sheet of notes alone, to the menu."""
        entries = self.entries or findings.entries
        categories = {category for entry in entries for category in entry.categories}
        for place, text, allergens in self.warnings:
            about = {category for category in categories if _is_only_about(text, category)}
            for entry in entries:
                if not about or about.intersection(entry.categories):
                    entry.claims.mark(allergens, "may_contain")
            scope = f"every dish under {min(about)}" if about else "every dish"
            findings.problems.append(f"{place}: by {quoted(text)}, {scope} may contain {', '.join(allergens)}.")


def _is_only_about(note: str, category: str) -> bool:
    """Whether a note begins "All our burgers contain" or "모든 디저트는"."""
    lead = rf"(?:(?:{phrase('everything').pattern}) ?)+"
    return bool(re.match(rf"{lead}{re.escape(spaced(category))}(?:s? (?:may|contain|are)|[은는에])", spaced(note)))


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
