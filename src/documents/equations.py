"""Writes an equation as one line of text that keeps its fractions and powers: `(a+b)/2`, `10⁵`, `x^(n+1)`."""

import re
from collections.abc import Callable
from unicodedata import normalize
from xml.etree.ElementTree import Element

from .. import words
from ..errors import DocumentError
from .text_styles import subscript_digits, superscript_digits

DEEPEST = 100
_TERM = re.compile(r"[\d.,]+%?|[^\W\d]+|\([^()]*\)|.?")
_SCRIPT_TOKEN = re.compile(r'"[^"]*"?|[A-Za-z]+|\d+(?:[.,]\d+)*|[가-힣]+|\+-|->|[<>!=]=|\S')


def _term(text: str) -> str:
    text = text.strip()
    return text if _TERM.fullmatch(text) else f"({text})"


def _fraction(top: str, bottom: str) -> str:
    return f" {_term(top)}/{_term(bottom)} "  # The spaces keep 1 1/2 from being 11/2.


def _scripts(base: str, below: str = "", above: str = "") -> str:
    below, above = below.strip(), above.strip()
    if below.isdecimal():
        base += subscript_digits(below)
    elif below:
        base += f"_{_term(below)}" if above else f"_{_term(below)} "
    if above:
        base += superscript_digits(above) if re.fullmatch(r"[-−+]?\d+", above) else f"^{_term(above)} "
    return base


def _base(text: str) -> str:
    """Put brackets around a fraction that is the base of a power. Other bases already have theirs."""
    return _term(text) if "/" in text else text.strip()


def _root(radicand: str, degree: str = "") -> str:
    return f" {_scripts('', above=degree)}√{_term(radicand)} "


def _plain(text: str) -> str:
    """Replace mathematical italic letters with the ordinary letters that people type."""
    return re.sub("[ℎ\U0001d400-\U0001d7ff]", lambda letter: normalize("NFKC", letter[0]), text)


def office_math(element: Element, is_removed: Callable[[Element], bool] = lambda run: False) -> str:
    """Convert a Word or PowerPoint equation (OMML)."""
    if element.tag == "t":
        return _plain(element.text or "")
    if element.tag in ("del", "moveFrom") or element.tag.endswith("Pr") or (element.tag == "r" and is_removed(element)):
        return ""
    parts = [(child.tag, office_math(child, is_removed)) for child in element if not child.tag.endswith("Pr")]
    named, texts = dict(parts), [text for _, text in parts]
    settings = {each.tag: each.get("val", "") for each in element.iterfind(f"{element.tag}Pr/*")}
    base, below, above = named.get("e", ""), named.get("sub", ""), named.get("sup", "")
    forms: dict[str, Callable[[], str]] = {
        "f": lambda: "; ".join(texts) if settings.get("type") == "noBar" else _fraction(*texts[:2]),
        "rad": lambda: _root(base, named.get("deg", "")),
        "nary": lambda: f" {_scripts(settings.get('chr', '∫'), below, above)} {base}",
        "d": lambda: (
            settings.get("begChr", "(") + settings.get("sepChr", "|").join(texts) + settings.get("endChr", ")")
        ),
        "sPre": lambda: _scripts(" ", below, above) + base,
        "limLow": lambda: _scripts(base, below=named.get("lim", "")),
        "limUpp": lambda: _scripts(base, above=named.get("lim", "")),
        "acc": lambda: base + settings.get("chr", "\N{COMBINING CIRCUMFLEX ACCENT}"),
        "bar": lambda: base + "\N{COMBINING OVERLINE}",
        "func": lambda: " " + " ".join(texts),
        "mr": lambda: ", ".join(texts),
    }
    if element.tag in ("sSub", "sSup", "sSubSup"):
        return _scripts(_base(base), below, above)
    if element.tag in ("m", "eqArr", "oMathPara"):
        return "; ".join(texts)
    return forms[element.tag]() if element.tag in forms else "".join(texts)


def mathml(tag: str, parts: list[str]) -> str:
    """Convert one MathML element, given the text of each of its children."""
    first, second, third = [*parts, "", "", ""][:3]
    forms: dict[str, Callable[[], str]] = {
        "mfrac": lambda: _fraction(first, second),
        "msqrt": lambda: _root("".join(parts)),
        "mroot": lambda: _root(first, second),
        "msup": lambda: _scripts(_base(first), above=second),
        "mover": lambda: _scripts(first, above=second),
        "msub": lambda: _scripts(first, second),
        "munder": lambda: _scripts(first, second),
        "msubsup": lambda: _scripts(first, second, third),
        "munderover": lambda: _scripts(first, second, third),
        "mmultiscripts": lambda: " ".join(parts),
        "mfenced": lambda: f"({', '.join(parts)})",
        "mtr": lambda: ", ".join(parts),
        "mtable": lambda: "; ".join(parts),
        "semantics": lambda: first,
        "mphantom": lambda: "",
        "mspace": lambda: " ",
    }
    # The invisible operators, such as the one between sin and x.
    return forms[tag]() if tag in forms else re.sub("[\u2061-\u2064]", " ", _plain("".join(parts)))


def hangul_script(script: str) -> str:
    """Convert an equation of the Hangul word processor, such as `{a+b} over 2 TIMES x^2`."""
    tokens = _SCRIPT_TOKEN.findall(script)[::-1]
    text = ""
    while tokens:  # An extra closing brace must not end the equation.
        text += _script_group(tokens, 0)
    return text


def _script_group(tokens: list[str], depth: int, closer: str = "}") -> str:
    terms = [""]
    while tokens and (word := tokens[-1].lower()) != "}" and word != closer:
        if word in ("over", "smallover"):
            tokens.pop()
            terms[-1] = _fraction(terms[-1], _script_term(tokens, depth))
        else:
            terms.append(_script_term(tokens, depth))
    del tokens[-1:]
    return " ".join(terms)


def _script_term(tokens: list[str], depth: int) -> str:
    text = _script_atom(tokens, depth)
    while tokens and tokens[-1].lower() in ("^", "sup", "_", "sub"):
        is_power = tokens.pop().lower() in ("^", "sup")
        script = (tokens.pop() if tokens[-1:] == ["-"] else "") + _script_atom(tokens, depth).replace(" ", "")
        text = _scripts(_base(text), above=script) if is_power else _scripts(text, script)
    return text


def _script_atom(tokens: list[str], depth: int) -> str:
    if depth > DEEPEST:
        raise DocumentError(f"an equation is nested more than {DEEPEST} deep. Simplify it.")
    token = tokens.pop() if tokens else ""
    word, signs = token.lower(), words.load("symbols")["equations"]
    if token == "{":
        return _script_group(tokens, depth + 1)
    if token == "(":
        return f"({_script_group(tokens, depth + 1, ')').strip()})"
    if word in ("left", "right", "rm", "it", "bold"):
        return "" if word == "right" else _script_atom(tokens, depth + 1)
    if word in ("sqrt", "root"):
        first = _script_term(tokens, depth + 1)
        if tokens[-1:] not in (["of"], ["OF"]):
            return _root(first)
        tokens.pop()
        return _root(_script_term(tokens, depth + 1), first)
    return str(signs.get(token, signs.get(word, token.strip('"'))))
