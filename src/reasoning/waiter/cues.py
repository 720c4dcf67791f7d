"""The phrases that show what a guest is asking."""

from collections.abc import Iterator
from functools import cache

from ... import words
from ...menu.queries.phrases import Phrases, folded, longest, units_of
from ...menu.queries.vocabulary import uncovered
from ...menu.spelling import listed


@cache
def cue_list(section: str, name: str) -> tuple[str, ...]:
    table = words.table("waiter_cues")
    return tuple(listed(table[section][name] if section else table[name]))


@cache
def cues() -> Phrases[str]:
    """A cue means its name, or "topics:wifi", "aspects:calories", "ordinals:2" or "numbers:2"."""
    return Phrases(_cues())


def _cues() -> Iterator[tuple[str, str]]:
    table = words.table("waiter_cues")
    yield from ((phrase, name) for name in table["cues"] for phrase in cue_list("cues", name))
    for section in ("topics", "aspects", "ordinals", "numbers"):
        yield from ((phrase, f"{section}:{name}") for name in table[section] for phrase in cue_list(section, name))
    for value, number in table["counting"]["numbers"].items():
        yield from ((f"{number} {counter}", f"numbers:{value}") for counter in table["counting"]["units"].split("|"))


def meanings_in(text: str, section: str) -> list[str]:
    """The topics or aspects that a text speaks of."""
    matches = longest(cues().matches(units_of(folded(text))))
    return [cue.partition(":")[2] for match in matches for cue in match.meanings if cue.startswith(f"{section}:")]


@cache
def _forgetting() -> Phrases[str]:
    return Phrases((phrase, part) for part in ("verb", "object", "other") for phrase in cue_list("forgetting", part))


def asks_to_forget(message: str) -> bool:
    """Forgetting drops allergies, so the message must ask for that and nothing else. No model decides it."""
    text = folded(message[:200])
    matches = longest(_forgetting().matches(units_of(text)))
    ends = {match.end for match in matches}
    only_endings_left = all(start in ends for start, _ in uncovered(text, matches))
    refused = any(phrase in text or phrase.replace(" ", "") in text for phrase in cue_list("forgetting", "refusal"))
    parts = {part for match in matches for part in match.meanings}
    return {"verb", "object"} <= parts and only_endings_left and not refused and len(message) <= 200
