"""Reads menu.toml, which holds the restaurant's facts and the options for reading its menu."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import Field, ValidationError, field_validator

from ... import words
from ...errors import MenuError
from ...text.decoding import decoded
from ...text.language import language_of
from ..allergens import KOREAN_LABEL
from ..hours import find_zone
from ..model import Frozen
from .attributes import allergen_names, named_in
from .files import contents
from .headings import Role
from .legend import LEVEL_MEANINGS, meaning_of
from .phrases import mark_key


def standards() -> dict[str, frozenset[str]]:
    """Return the allergens that a menu must declare under each law."""
    marks = words.load("menu_marks")
    return {
        "korea": KOREAN_LABEL,
        "eu": frozenset(marks["numberings"]["eu"]),
        "us": frozenset(marks["standards"]["us"]),
    }


class Options(Frozen):
    currency: str = ""
    timezone: str = ""
    decimal_mark: Literal["", ".", ","] = ""
    price_unit: Literal[1, 100, 1000, 10000] = 1
    numbering: Literal["", "korea", "eu"] = ""
    covers: frozenset[str] = frozenset()
    skip: tuple[str, ...] = ()
    columns: dict[str, str] = Field(default_factory=dict)
    legend: dict[str, str] = Field(default_factory=dict)
    facts: dict[str, dict[str, str]] = Field(default_factory=dict)

    @field_validator("currency")
    @classmethod
    def _code(cls, currency: str) -> str:
        if not (len(currency) == 3 and currency.isascii() and currency.isalpha()):
            raise ValueError('write a three-letter code, such as "KRW" or "USD"')
        return currency.upper()

    @field_validator("timezone")
    @classmethod
    def _zone(cls, name: str) -> str:
        # Some systems have "EST", which ignores summer time, and "localtime", which is the server's.
        if find_zone(name) is None or ("/" not in name and name != "UTC"):
            raise ValueError(f'"{name[:60]}" is not a time zone. Write one such as "Asia/Seoul" or "America/New_York"')
        return name

    @field_validator("covers")
    @classmethod
    def _allergens(cls, names: frozenset[str]) -> frozenset[str]:
        named = {name: standards().get(name.lower()) or allergen_names(name) for name in names}
        if unknown := sorted(name for name, allergens in named.items() if not allergens):
            raise ValueError(f'"{unknown[0]}" is not an allergen, nor "korea", "eu" or "us"')
        return frozenset().union(*named.values())

    @field_validator("columns")
    @classmethod
    def _roles(cls, columns: dict[str, str]) -> dict[str, str]:
        for heading, role in columns.items():
            if role not in COLUMN_ROLES and not named_in(role):
                raise ValueError(f'"{heading}" = "{role}": use an allergen, or one of {", ".join(COLUMN_ROLES)}')
        return columns

    @field_validator("legend")
    @classmethod
    def _meanings(cls, legend: dict[str, str]) -> dict[str, str]:
        for mark, text in legend.items():
            if not meaning_of(text) and not named_in(text):
                raise ValueError(f'"{mark}" = "{text}": use an allergen, a diet, or {", ".join(LEVEL_MEANINGS)}')
        return {mark_key(mark): meaning_of(text) or text for mark, text in legend.items()}

    @field_validator("facts", mode="before")
    @classmethod
    def _by_language(cls, facts: Any) -> Any:
        if not isinstance(facts, dict):
            return facts
        for topic, fact in facts.items():
            if not isinstance(fact, str) and not (isinstance(fact, dict) and fact and set(fact) <= {"ko", "en"}):
                raise ValueError(f'{topic}: write a text in quotes, or {{ ko = "...", en = "..." }}')
            if topic in cls.model_fields:
                raise ValueError(f"{topic} is a setting, not a fact: move it above [facts]")
        return {
            topic.lower().replace("wi-fi", "wifi"): {language_of(fact): fact} if isinstance(fact, str) else fact
            for topic, fact in facts.items()
        }


COLUMN_ROLES = tuple(role for role in get_args(Role) if role not in ("allergen", "without", "cost", "unknown"))


def read_options(path: Path | None) -> Options:
    if path is None:
        return Options()
    try:
        return Options.model_validate(tomllib.loads("\n".join(decoded(contents(path)).splitlines())))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MenuError(f"{path.name} is not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        key, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            near = get_close_matches(key, Options.model_fields, n=1)
            cause = "no such setting. " + (f"Did you mean {near[0]}?" if near else "Facts go under [facts]")
        raise MenuError(f"{path.name}, {key}: {cause}{'' if cause.endswith('?') else '.'}") from None
