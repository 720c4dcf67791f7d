"""Text whose look changes what it says: raised digits, and letters set in a font of symbols."""

import re
from functools import lru_cache

from .. import words

_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PRIVATE_USE = 0xF000
"""Office programs store a symbol font's characters at their codes plus this."""


def raised(text: str) -> str:
    """Digits and signs as superscripts, so that $25 with note 1 isn't $251. Letters stay, as in 1st."""
    return text.translate(_RAISED)


def superscript(text: str) -> str:
    """A whole superscript. A lone letter or a Roman numeral in it is a power or a note's mark, and is raised too."""
    return raised(re.sub(r"(?<![A-Za-z])(?:[a-z]|[ivx]+)(?![A-Za-z])", lambda m: m[0].translate(_RAISED_LETTERS), text))


def lowered(text: str) -> str:
    return text.translate(_LOWERED)


def in_font(text: str, font: str) -> str:
    """The characters that this font shows for the text: in Symbol, `m` is `µ`."""
    return text.translate(symbols) if (symbols := _symbols(font)) else text


def private_in_font(text: str, font: str) -> str:
    """As `in_font`, where the font is used only for private-use codes."""
    return re.sub("[\uf020-\uf0ff]+", lambda codes: in_font(codes[0], font), text)


@lru_cache(maxsize=256)
def _symbols(font: str) -> dict[int, str]:
    table, font = words.load("symbols"), "".join(filter(str.isalnum, font)).lower()
    name = next((name for name in table["fonts"] if font in (name, f"{name}mt", f"{name}regular")), None)
    if name is None:
        return {}
    shown = dict.fromkeys(range(0x21, 0x100), table["unknown"])
    for start, characters in table["fonts"][name].items():
        shown |= dict(enumerate(characters, int(start, 16)))
    private = {_PRIVATE_USE + code: character for code, character in shown.items()}
    return shown | private | {_PRIVATE_USE + 0x20: " ", ord("\N{NO-BREAK SPACE}"): " "}


def check_box(is_checked: bool) -> str:
    return "☑" if is_checked else "☐"
