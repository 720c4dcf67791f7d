"""Text styles, and the ones that change what text says: superscripts, subscripts and symbol fonts."""

import re
from functools import lru_cache
from typing import NamedTuple

from .. import words

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_RAISED = str.maketrans("0123456789+-−=()", f"{SUPERSCRIPT_DIGITS}⁺⁻⁻⁼⁽⁾")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PRIVATE_USE = 0xF000
"""Office programs store a symbol font's characters at their codes plus this."""


class TextStyle(NamedTuple):
    removed: bool = False
    """True if the text is struck out, deleted or hidden."""
    height: int = 0
    """1 for a superscript, and -1 for a subscript."""
    bold: bool = False
    font: str = ""


PLAIN = TextStyle()


def script_height(is_raised: bool, is_lowered: bool) -> int:
    """Return the value for `TextStyle.height`."""
    if is_raised:
        return 1
    return -1 if is_lowered else 0


def superscript_digits(text: str) -> str:
    """Write digits and signs as superscripts, so that $25 with footnote 1 isn't $251. Letters stay, as in 1st."""
    return text.translate(_RAISED)


def superscript(text: str) -> str:
    """As `superscript_digits`, but also raise a single letter or Roman numeral, which is a power or footnote mark."""
    return superscript_digits(
        re.sub(r"(?<![A-Za-z])(?:[a-z]|[ivx]+)(?![A-Za-z])", lambda m: m[0].translate(_RAISED_LETTERS), text)
    )


def subscript_digits(text: str) -> str:
    return text.translate(_LOWERED)


def decode_symbol_font(text: str, font: str) -> str:
    """Return the characters that a symbol font shows for the text. In the font Symbol, `m` is `µ`."""
    return text.translate(symbols) if (symbols := _symbols(font)) else text


def decode_private_use(text: str, font: str) -> str:
    """As `decode_symbol_font`, but only for characters in Unicode's private-use area."""
    return re.sub("[\uf020-\uf0ff]+", lambda codes: decode_symbol_font(codes[0], font), text)


@lru_cache(maxsize=256)
def _symbols(font: str) -> dict[int, str]:
    word_file, font = words.load("symbols"), "".join(filter(str.isalnum, font)).lower()
    name = next((name for name in word_file["fonts"] if font in (name, f"{name}mt", f"{name}regular")), None)
    if name is None:
        return {}
    shown = dict.fromkeys(range(0x21, 0x100), word_file["unknown"])
    for start, characters in word_file["fonts"][name].items():
        shown |= dict(enumerate(characters, int(start, 16)))
    private = {_PRIVATE_USE + code: character for code, character in shown.items()}
    return shown | private | {_PRIVATE_USE + 0x20: " ", ord("\N{NO-BREAK SPACE}"): " "}


def join_surrogates(units: str) -> str:
    """Turn UTF-16 code units into characters. A rare character is a pair of them, and half of a pair is dropped."""
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def check_box(is_checked: bool) -> str:
    return "☑" if is_checked else "☐"
