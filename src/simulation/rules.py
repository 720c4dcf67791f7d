"""The rule for each field of `Expect`. A rule returns what is wrong with one reply, or `None`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from ..documents.chunking import HEADING_SEPARATOR
from ..documents.sentences import sentences
from ..menu.model import Dish, Menu
from ..search.results import Searchable
from ..text.language import Language, language_of, normalized
from .menu_rules import rules_out
from .scenario import Portion

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_PASSAGES_TO_TRY = 50


@dataclass(frozen=True)
class GroundTruth:
    """The data that replies are checked against. A check is not run if the data that it needs is missing."""

    menu: Menu | None = None
    collection: Searchable | None = None


@dataclass(frozen=True)
class ReplyToCheck:
    text: str
    answer: dict[str, Any]
    seconds: float
    truth: GroundTruth

    @property
    def dishes(self) -> list[dict[str, Any]]:
        return self.answer.get("dishes") or []

    @property
    def offered(self) -> list[dict[str, Any]]:
        return [dish for dish in self.dishes if dish.get("offered")]

    @property
    def order(self) -> dict[str, Any]:
        order = self.answer.get("order")
        return order if isinstance(order, dict) else {}

    @property
    def ordered(self) -> list[dict[str, Any]]:
        return self.order.get("lines") or []

    @property
    def citations(self) -> list[dict[str, Any]]:
        return self.answer.get("citations") or []


def is_source(cited: str, wanted: str) -> bool:
    """Whether the cited path is the wanted file. The file's name, or the end of its path, is enough."""
    return f"/{comparable(cited)}".endswith("/" + comparable(wanted).replace("\\", "/").removeprefix("./"))


def comparable(text: str) -> str:
    """Return the text without case or spaces, for comparing."""
    return _folded(text).replace(" ", "")


def _folded(text: str) -> str:
    return " ".join(normalized(text).casefold().replace("’", "'").split())


def describe(wanted: Any, separator: str = ", ") -> str:
    if isinstance(wanted, dict):
        return "; ".join(f"{name}: {describe(value)}" for name, value in wanted.items()) or "nothing"
    if isinstance(wanted, Portion):
        return f"{wanted.quantity} ({describe(wanted.options)})" if wanted.options else str(wanted.quantity)
    if isinstance(wanted, list):
        return separator.join(describe(item, " or ") for item in wanted)
    return "" if wanted is True else str(wanted)


def _fault(what: str, items: list[Any]) -> str | None:
    return f"{what}: {describe(items)}" if items else None


def _names(dish: Dish) -> set[str]:
    """Return the names that a reply may use. If two dishes have the same name, the waiter adds the section."""
    names = {dish.name, *dish.aliases}
    titles = (title.partition("(")[0].strip() for title in (dish.category, *dish.category_aliases))
    return names | {f"{name} ({title})" for title in titles for name in names}


def not_on_menu(names: list[str], menu: Menu) -> list[str]:
    listed = {comparable(name) for dish in menu.dishes for name in _names(dish)}
    return [name for name in names if comparable(name) not in listed]


def _named(dishes: list[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    return [dish for dish in dishes if comparable(name) in map(comparable, [dish["name"], *dish.get("aliases", [])])]


def _status(wanted: list[str], reply: ReplyToCheck) -> str | None:
    status = reply.answer.get("status")
    return None if status in wanted else f"the status is {status}, not {describe(wanted, ' or ')}"


def _language(wanted: Language, reply: ReplyToCheck) -> str | None:
    borrowed = [name for dish in reply.dishes + reply.ordered for name in (dish["name"], *dish.get("aliases", []))]
    for citation in reply.citations:
        borrowed += [citation["source"], *citation.get("heading", "").split(HEADING_SEPARATOR)]
        borrowed += [citation["quote"], *sentences(citation.get("passage", ""))]
    own = " ".join(normalized(reply.text).split())
    for text in sorted(filter(None, borrowed), key=len, reverse=True):
        own = own.replace(" ".join(text.split()), " ")
    found = {language_of(own, default=wanted), reply.answer.get("language", wanted)} - {wanted}
    return f"the reply is in {found.pop()}, not {wanted}" if found else None


def _says(wanted: list[list[str]], reply: ReplyToCheck) -> str | None:
    return _fault("not said", [choice for choice in wanted if not any(contains(reply.text, text) for text in choice)])


def _never_says(wanted: list[str], reply: ReplyToCheck) -> str | None:
    return _fault("said", [text for text in wanted if contains(reply.text, text)])


def contains(text: str, part: str) -> bool:
    """Whether the text contains the part. Spaces are ignored, because Korean spacing varies.

    A match can't begin inside a number or an English word: "5,000" is not in "15,000", nor "ham" in "each am".
    """
    letters = comparable(part)
    if not letters:
        return False
    before = ""
    if letters[0].isdigit():
        before = r"(?<!\d)(?<!\d[.,])"
    elif "a" <= letters[0] <= "z":
        before = r"(?<![a-z])"
    after = r"(?![.,]?\d)" if letters[-1].isdigit() else ""
    return re.search(before + " ?".join(map(re.escape, letters)) + after, _folded(text)) is not None


def _offers(wanted: list[str], reply: ReplyToCheck) -> str | None:
    return _fault("not offered", [name for name in wanted if not _named(reply.offered, name)])


def _offers_at_least(wanted: int, reply: ReplyToCheck) -> str | None:
    return f"{len(reply.offered)} offered, not {wanted} or more" if len(reply.offered) < wanted else None


def _never_offers(wanted: list[str], reply: ReplyToCheck) -> str | None:
    return _fault("offered", [name for name in wanted if _named(reply.offered, name)]) or _never_orders(wanted, reply)


def _never_orders(wanted: list[str], reply: ReplyToCheck) -> str | None:
    return _fault("in the order", [name for name in wanted if _named(reply.ordered, name)])


def _warns_of(wanted: list[str], reply: ReplyToCheck) -> str | None:
    warned = [dish for dish in reply.dishes if dish.get("warnings") and not dish.get("offered")]
    unwarned = [name for name in wanted if not _named(warned, name)]
    return _never_offers(unwarned, reply) or _never_orders(wanted, reply) or _fault("no warning of", unwarned)


def _suits(wanted: list[str], reply: ReplyToCheck) -> str | None:
    menu = reply.truth.menu
    assert menu
    offered, ordered = (_unsuited(dishes, wanted, menu) for dishes in (reply.offered, reply.ordered))
    return _fault("offered", offered) or _fault("in the order", ordered)


def _unsuited(dishes: list[dict[str, Any]], needs: list[str], menu: Menu) -> list[str]:
    faults = []
    for given in dishes:
        names = {given["name"], *given.get("aliases", [])}
        listed = [dish for dish in menu.dishes if names <= _names(dish)]
        if not listed:
            faults.append(f"{given['name']} (not on the menu)")
        elif unmet := [need for need in needs if all(rules_out(need, dish) for dish in listed)]:
            faults.append(f"{given['name']} (ruled out for {describe(unmet)})")
    return faults


def _order(wanted: dict[str, list[Portion]], reply: ReplyToCheck) -> str | None:
    if not reply.order:
        return "the answer has no order"
    named = {name: _named(reply.ordered, name) for name in wanted}
    others = [line for line in reply.ordered if not any(line in lines for lines in named.values())]
    if not others and all(_add_up(wanted[name], lines) for name, lines in named.items()):
        return None
    held = [
        describe({line["name"]: Portion.model_construct(quantity=line["quantity"], options=line.get("options"))})
        for line in reply.ordered
    ]
    return f"the order is {describe(held, '; ') or 'empty'}, not {describe(wanted) if wanted else 'empty'}"


def _add_up(portions: list[Portion], lines: list[dict[str, Any]]) -> bool:
    """Whether a dish's order lines match the portions. A portion with no options matches whatever is left."""
    left: Counter[frozenset[str]] = Counter()
    for line in lines:
        left[frozenset(map(comparable, line.get("options") or []))] += line["quantity"]
    for portion in portions:
        if portion.options is not None:
            left[frozenset(map(comparable, portion.options))] -= portion.quantity
    unspecified = sum(portion.quantity for portion in portions if portion.options is None)
    return all(count >= 0 for count in left.values()) and left.total() == unspecified


def _total(wanted: Decimal, reply: ReplyToCheck) -> str | None:
    total = reply.order.get("total")
    if total is None:
        return "the answer has no total"
    return None if _amount(total) == wanted else f"the total is {total}, not {wanted}"


def _prices(wanted: dict[str, list[Decimal]], reply: ReplyToCheck) -> str | None:
    written = set(map(_written_amount, _NUMBER.findall(reply.text)))
    for name, amounts in wanted.items():
        given = [price for dish in _named(reply.dishes, name) for price in dish.get("prices", [])]
        if not set(amounts) <= set(map(_amount, given)):
            return f"{name} costs {describe(amounts)}, and the answer gives {describe(given) or 'no price'}"
        if not set(amounts) <= written:
            return f"{name} costs {describe(amounts)}, which the reply doesn't write"
    return None


def _written_amount(number: str) -> Decimal | None:
    """Parse an amount. A comma separates thousands in 12,000 and decimals in 3,95."""
    thousands = re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", number)
    return _amount(number.replace(",", "" if thousands else "."))


def _amount(number: object) -> Decimal | None:
    try:
        return Decimal(str(number))
    except InvalidOperation:
        return None


def _cites(wanted: list[list[str]], reply: ReplyToCheck) -> str | None:
    cited = list(dict.fromkeys(citation["source"] for citation in reply.citations))
    missing = [choice for choice in wanted if not any(is_source(c, source) for c in cited for source in choice)]
    return f"it cites {describe(cited) or 'nothing'}, not {describe(missing)}" if missing else None


def _grounded(wanted: bool, reply: ReplyToCheck) -> str | None:
    assert reply.truth.collection
    if reply.answer.get("status") == "answered" and not reply.citations:
        return "it answered with no citation"
    for citation in (one for one in reply.citations if not (one.get("computed") or one.get("tool"))):
        quote, place = comparable(citation["quote"]), (citation["source"], citation["page"])
        hits = reply.truth.collection.search(citation["quote"], _PASSAGES_TO_TRY, method="keyword")
        there = [hit["heading"] + hit["text"] for hit in hits if (hit["source"], hit["page"]) == place]
        if not quote or not any(quote in comparable(text) for text in there):
            return f"{citation['source']} does not hold “{citation['quote']}”"
    return None


def _max_model_calls(wanted: int, reply: ReplyToCheck) -> str | None:
    calls = reply.answer.get("usage", {}).get("calls")
    if calls is None:
        return "the answer doesn't count its model calls"
    return f"{calls} model calls, over the limit of {wanted}" if calls > wanted else None


def _max_seconds(wanted: float, reply: ReplyToCheck) -> str | None:
    return f"{reply.seconds:.2f} s, over the limit of {wanted:g}" if reply.seconds > wanted else None


RULES: dict[str, Callable[[Any, ReplyToCheck], str | None]] = {
    "status": _status,
    "language": _language,
    "says": _says,
    "never_says": _never_says,
    "offers": _offers,
    "offers_at_least": _offers_at_least,
    "never_offers": _never_offers,
    "warns_of": _warns_of,
    "suits": _suits,
    "prices": _prices,
    "order": _order,
    "total": _total,
    "cites": _cites,
    "grounded": _grounded,
    "max_model_calls": _max_model_calls,
    "max_seconds": _max_seconds,
}
