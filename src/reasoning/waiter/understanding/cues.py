"""The word lists in waiter_words.toml, and the checks that match whole messages against them."""

from collections.abc import Iterator
from functools import cache

from .... import words
from ....menu.allergens import other_language_of
from ....menu.queries.vocabulary import vocabulary
from ....text.normalizing import folded
from ....text.phrases import WORD, Phrases, uncovered
from ....words import listed


@cache
def word_list(name: str, section: str = "") -> tuple[str, ...]:
    table = words.load("waiter_words")
    return tuple(listed(table[section][name] if section else table[name]))


@cache
def cues() -> Phrases[str]:
    """A cue means its name, or "topics:wifi", "aspects:calories", "ordinals:2" or "numbers:2"."""
    return Phrases(_cues())


def _cues() -> Iterator[tuple[str, str]]:
    table = words.load("waiter_words")
    yield from ((phrase, name) for name in table["cues"] for phrase in word_list(name, "cues"))
    for section in ("topics", "aspects", "ordinals", "numbers"):
        yield from ((phrase, f"{section}:{name}") for name in table[section] for phrase in word_list(name, section))
    for value, forms in table["counting"]["numbers"].items():
        for form in forms.split("|"):
            counted = [f"{form} {unit}" for unit in table["counting"]["units"].split("|")]
            yield from ((phrase, f"numbers:{value}") for phrase in ([form] if len(form) > 2 else counted))


def meanings_in(text: str, section: str) -> list[str]:
    """The topics or aspects that a text speaks of."""
    matches = cues().find(folded(text))
    return [cue.partition(":")[2] for match in matches for cue in match.meanings if cue.startswith(f"{section}:")]


def examples() -> list[tuple[str, str]]:
    """Each example line with its intent."""
    tables = (words.load(name) for name in ("examples_en", "examples_ko", "examples_safety"))
    return [(intent, line) for table in tables for intent, lines in table.items() for line in lines.splitlines()]


@cache
def everyday_words() -> frozenset[str]:
    """Words that guests use around the names of dishes, and so are no misspelt names themselves."""
    found = {word for _, line in examples() if not other_language_of(line) for word in WORD.findall(folded(line))}
    known = vocabulary().phrases.meanings
    return frozenset(word for word in found if not any(stem in known for stem in vocabulary().stems(word)))


@cache
def _answers() -> Phrases[str]:
    return Phrases((phrase, answer) for answer in ("yes", "no", "other") for phrase in word_list(answer, "answers"))


def is_plainly(answer: str, text: str) -> bool:
    """Whether folded text is "yes" or "no" and nothing else: not "no, he isn't", nor "yes?"."""
    matches = _answers().find(text)
    found = {meaning for match in matches for meaning in match.meanings} - {"other"}
    return found == {answer} and not any(uncovered(text, matches)) and "?" not in text


@cache
def _confirming() -> Phrases[str]:
    parts = {
        part: word_list(part, "confirming") for part in ("send", "hold", "no", "no_allergy", "has_allergy", "other")
    }
    parts["send"] += word_list("yes", "answers")
    return Phrases((phrase, part) for part, phrases in parts.items() for phrase in phrases)


def reply_to_confirmation(message: str) -> set[str]:
    """The parts of `[confirming]` that the message says, if it says nothing else."""
    text = folded(message[:200])
    matches = _confirming().find(text)
    is_whole = len(message) <= 200 and not any(uncovered(text, matches)) and "?" not in text
    return {part for match in matches for part in match.meanings} - {"other"} if is_whole else set()


@cache
def _forgetting() -> Phrases[str]:
    parts = ("verb", "object", "everything", "other")
    return Phrases((phrase, part) for part in parts for phrase in word_list(part, "forgetting"))


def asks_to_forget(message: str, *, has_order: bool = False) -> bool:
    """Forgetting drops allergies, so the message must ask for that and nothing else. No model decides it."""
    text = folded(message[:200])
    matches = _forgetting().find(text)
    ends = {match.end for match in matches}
    only_endings_left = all(start in ends for start, _ in uncovered(text, matches))
    refused = any(phrase in text or phrase.replace(" ", "") in text for phrase in word_list("refusal", "forgetting"))
    parts = {part for match in matches for part in match.meanings}
    has_object = "object" in parts or ("everything" in parts and not has_order)
    return "verb" in parts and has_object and only_endings_left and not refused and len(message) <= 200
