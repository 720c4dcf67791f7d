"""A conversation as a simulator scenario: what went well must stay so, and what didn't fails until it is fixed."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from ....graphs.shared.context import Context
from ....menu.allergens import hear
from ....menu.guest import Guest
from ....reasoning.waiter.replies.labels import need_as_message
from ....simulation.rules import RULES, GroundTruth, ReplyToCheck
from ....simulation.scenario import MOST_TURNS, Expect
from ....simulation.yaml_files import LARGEST_FILE
from .turns import LoggedTurn

NEVER_REPLAYED = ("guest_id", "table")
"""With these, a replay on a server would change a real guest's memory, or send a real order."""
LONGEST_LINE = 10_000
QUOTED = 300
"""Characters of a bad reply that the next one must not repeat."""

HEADER = """\
# A real conversation. It holds a guest's own words, so read it before you share it.
#   hansang simulate FILE             tests the menu and documents on this machine
#   hansang simulate FILE --url URL   tests those that were published or uploaded to a server
"""
TO_FIX = "TO FIX ({why}): fails until the reply changes. Say what is right with `says`, or remove `expect`."
REMEMBERED = "Remembered from an earlier visit."
CUT = "  # The conversation went on, past the limits of a scenario.\n"


def scenario_file(name: str, graph: str, context: Mapping[str, Any], turns: Sequence[LoggedTurn]) -> str:
    """Return the scenario as YAML. A guest's text never goes into a comment. This call blocks."""
    options = {
        key: value
        for key, value in context.items()
        if key in Context.model_fields and key not in NEVER_REPLAYED and value not in (None, "", [])
    }
    text = HEADER + _dumped({"name": name, "target": graph} | ({"context": options} if options else {})) + "turns:\n"
    for number, (comment, step) in enumerate([*_remembered(turns), *_steps(turns)], 1):
        lines = textwrap.indent((f"# {comment}\n" if comment else "") + _dumped([step]), "  ")
        if number > MOST_TURNS or len((text + lines + CUT).encode()) > LARGEST_FILE:
            return text + CUT
        text += lines
    return text


class _Dumper(yaml.SafeDumper):
    def text(self, value: str) -> yaml.ScalarNode:
        # Of YAML's styles, only double quotes keep every kind of line break and control character.
        return self.represent_scalar("tag:yaml.org,2002:str", value, None if value.isprintable() else '"')


_Dumper.add_representer(str, _Dumper.text)


def _dumped(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=LARGEST_FILE)


def _remembered(turns: Sequence[LoggedTurn]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A replay has no memory of the guest, so it starts by telling the needs that the first reply already knew of."""
    first = next((turn for turn in turns if turn.answer), turns[0])
    told = hear(first.question, Guest()).guest
    for chip in _chips(first):
        if chip.get("confirmed") and chip["id"] not in (*told.allergies, *told.diets, *told.avoids):
            yield REMEMBERED, {"say": need_as_message(chip["id"], chip["kind"], first.answer["language"])}


def _steps(turns: Sequence[LoggedTurn]) -> Iterator[tuple[str, dict[str, Any]]]:
    is_same_order = True
    for before, turn in zip([None, *turns], turns, strict=False):
        state = _order_state(turn)
        is_sending = state != "open" and not (state == "sent" and before and _order_state(before) == "sent")
        # A replay sends no order, and may answer a turn that had no reply. Its order differs from there on.
        is_same_order = is_same_order and not is_sending and turn.reply is not None
        why = _why_to_fix(turn)
        if why:
            expect = _expect_a_change(turn)
        else:
            # A tap is replayed as its label, which may get other words in reply.
            expect = {} if turn.is_tap or is_sending else _expect_same_facts(turn)
            if order := _expect_order(turn, before):
                # The amount in such a reply is the order's total, not a dish's price.
                expect.pop("prices", None)
                expect |= order if is_same_order else {}
        step = {"say": _customer_line(turn, before)[:LONGEST_LINE]} | ({"expect": expect} if expect else {})
        yield TO_FIX.format(why=why) if why else "", step


def _why_to_fix(turn: LoggedTurn) -> str | None:
    if turn.rating == "down":
        return "marked down"
    return turn.problem.replace("_", " ") if turn.problem and turn.problem != "emergency" else None


def _customer_line(turn: LoggedTurn, before: LoggedTurn | None) -> str:
    """Return what the replay says. A tap that removed a need becomes a sentence, since its label would remove none."""
    removed = (turn.answer.get("guest") or {}).get("removed", []) if turn.is_tap else []
    lines = [chip["remove"] for chip in (_chips(before) if before else []) if chip["id"] in removed]
    return " ".join(lines) or turn.question


def _expect_a_change(turn: LoggedTurn) -> dict[str, Any]:
    if turn.problem not in (None, "closest", "emergency"):
        return {"status": "answered"}
    return {"never_says": turn.reply[:QUOTED]} if turn.reply else {}


def _expect_same_facts(turn: LoggedTurn) -> dict[str, Any]:
    """Expect the same facts as in the answer. Its wording is left out, since a model changes that from run to run."""
    reply = ReplyToCheck(turn.reply or "", turn.answer, 0, GroundTruth())
    return _passing_checks(
        reply,
        status=turn.answer.get("status"),
        cites=list(dict.fromkeys(citation["source"] for citation in reply.citations)),
        offers_at_least=min(len(reply.offered), 1),
        warns_of=[dish["name"] for dish in reply.dishes if dish.get("warnings")],
        prices={dish["name"]: dish["prices"] for dish in reply.dishes if len(reply.dishes) == 1 and dish["prices"]},
    )


def _passing_checks(reply: ReplyToCheck, **checks: Any) -> dict[str, Any]:
    given = {rule: wanted for rule, wanted in checks.items() if wanted}
    return {rule: given[rule] for rule, wanted in Expect(**given).rules() if RULES[rule](wanted, reply) is None}


def _expect_order(turn: LoggedTurn, before: LoggedTurn | None) -> dict[str, Any]:
    """Expect this turn's order, if the turn changed it."""
    if _order_lines(turn) == (_order_lines(before) if before else []):
        return {}
    portions: dict[str, list[Any]] = {}
    for name, quantity, options in _order_lines(turn):
        portions.setdefault(name, []).append({"quantity": quantity, "options": options} if options else quantity)
    return {"order": {name: each[0] if len(each) == 1 else each for name, each in portions.items()}}


def _order_state(turn: LoggedTurn) -> str:
    return str((turn.answer.get("order") or {}).get("state", "open"))


def _order_lines(turn: LoggedTurn) -> list[tuple[str, int, list[str]]]:
    lines = (turn.answer.get("order") or {}).get("lines", [])
    return [(line["name"], line["quantity"], line["options"]) for line in lines]


def _chips(turn: LoggedTurn) -> list[dict[str, Any]]:
    return list((turn.answer.get("guest") or {}).get("chips", []))
