"""Understanding a guest with no chat model.

The example lines say what kind of request it is, and the menu's words fill it in. Each likely kind gives a reading. The
order changes only where one reading stands out and explains every dish and number; otherwise the guest is asked.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from .. import commands as c
from ..context import TurnContext
from . import order_changes, questions
from .answers import by_meaning
from .facts import topic_meant, topic_named
from .intents import LONGEST, Chances, intents_of
from .message import Message
from .numbers import counting

Reader = Callable[[Message, TurnContext], c.Plan | c.Command | None]

SURE, LIKELY, POSSIBLE = 0.6, 0.3, 0.1
"""Shares of a line's chances: to change the order, to answer a question, and to be offered as a choice."""
MOST_CLAUSES = 30
_TALK = "talk"
_TALKING = ("chat", "hello", "thanks", "goodbye", "yes", "no", "like", "calm", "recovered", "need", "other_diner")
_COUNTING = {"add", "remove", "change", "price", "bill", "suggest"}
"""The intents that have a use for a dish's quantity."""


def _bill(said: Message, turn: TurnContext) -> c.Command | None:
    is_quote = not turn.order.lines and any(isinstance(last, c.AskPrice) for last in turn.last_commands)
    return questions.price(said, turn) if said.foods or is_quote else c.ShowOrder()


def _split(said: Message, turn: TurnContext) -> c.Command:
    counts = [*said.numbers.people.values(), *said.loose_counts, *[2] * ("half" in said.sizes)]
    return c.ShowOrder(split=next((count for count in counts if count > 1), None))


def _price(said: Message, turn: TurnContext) -> c.Command | None:
    """A bare "how much is it?" after ordering asks for the total."""
    has_ordered = any(isinstance(last, c.OrderChange | c.ShowOrder) for last in turn.last_commands) and turn.order.lines
    is_bare = not (said.mentions or said.loose_counts or said.values("ordinals") or said.strangers)
    return c.ShowOrder() if has_ordered and is_bare else questions.price(said, turn)


def _may_i(said: Message, turn: TurnContext) -> c.Plan | c.Command | None:
    """ "Can I have the soup?" orders it, unless the table has needs to check it against."""
    return (
        questions.ask(said, turn, "check")
        if turn.guest.allergies + turn.guest.diets + turn.guest.avoids
        else order_changes.add(said, turn)
    )


def _fact(said: Message, turn: TurnContext) -> c.Command | None:
    is_on_a_dish = any(food.mention.exact and not food.is_ingredient for food in said.foods)
    topic = (topic_named if is_on_a_dish else topic_meant)(said, turn.catalog.menu)
    return questions.ask(said, turn, "describe") if is_on_a_dish and not topic else c.AskFact(topic=topic or "")


def _always(command: c.Command, *, with_foods: Reader | None = None) -> Reader:
    return lambda said, turn: with_foods(said, turn) if with_foods and said.foods else command


def _nothing(said: Message, turn: TurnContext) -> None:
    return None


_SMALL_TALK = _always(c.Chat(about="small_talk"))
READERS: dict[str, Reader] = {
    "add": order_changes.add,
    "remove": order_changes.remove,
    "change": order_changes.change,
    "may_i": _may_i,
    "clear": _always(c.Clear(), with_foods=order_changes.remove),
    "send": _always(c.Send(), with_foods=order_changes.add),
    "bill": _bill,
    "split": _split,
    "price": _price,
    "describe": lambda said, turn: questions.ask(said, turn, "describe"),
    "contains": lambda said, turn: questions.ask(said, turn, "contains"),
    "check": lambda said, turn: questions.ask(said, turn, "check"),
    "have": questions.have,
    "suggest": questions.find,
    "list": lambda said, turn: questions.find(said, turn, many=True),
    "more": questions.find_more,
    "pairing": questions.find_pairing,
    "avoid": _always(c.ListConflicts()),
    "menu": _always(c.ListSections(), with_foods=lambda said, turn: questions.find(said, turn, many=True)),
    "fact": _fact,
    "staff": _always(c.CallStaff()),
    "recall": _always(c.Recall()),
    "hello": _always(c.Chat(about="hello"), with_foods=_nothing),
    "goodbye": _always(c.Chat(about="goodbye"), with_foods=_nothing),
    "thanks": _always(c.Chat(about="thanks")),
    "yes": _always(c.Chat(about="agree"), with_foods=_nothing),
    "no": _always(c.Chat(about="agree"), with_foods=_nothing),
    "like": _always(c.Chat(about="agree")),
    "chat": _SMALL_TALK,
    "calm": _always(c.Chat(about="discomfort")),
    "recovered": _always(c.Chat(about="discomfort")),
    "need": _always(c.Chat(about="discomfort")),
    "off_topic": _always(c.Chat(about="off_topic")),
}
"""By intent. Any other intent is not understood here."""


def understand(turn: TurnContext, rest: str | None = None) -> c.Plan:
    """`rest` is the message less the needs that it tells, if it tells any. Blocks."""
    if rest is None:
        return _understand(turn.message, turn)
    if not re.search(r"\w\w", rest):
        return c.Plan(commands=(c.Chat(about="needs"),))
    # Cutting the needs out may leave a sentence that reads worse than the whole.
    plans = (_understand(text, turn) for text in (rest, turn.message))
    asking = (
        plan for plan in plans if any(isinstance(command, c.OrderChange | c.Question) for command in plan.commands)
    )
    return next(asking, None) or _understand(rest, turn)


def _understand(text: str, turn: TurnContext) -> c.Plan:
    if len(text) > LONGEST:
        return c.Plan()
    whole = Message(turn.catalog, text)
    if turn.is_answering and (chosen := by_meaning(whole, intents_of(whole.masked), turn.choices)):
        return c.Plan(commands=chosen.commands, is_chosen=True)
    commands: list[c.Command] = []
    doubts: list[tuple[int, c.Plan]] = []
    for said in _parts(text, whole, turn):
        plan = _read(said, turn)
        if not plan.commands and (said.foods or said.loose_counts or plan.readings or said is whole):
            doubts.append((len(commands), plan))
        commands += plan.commands
        # A later part may speak of an earlier one: "the set sounds good, one of those".
        named = [entry for food in said.foods if not food.is_ingredient for entry in food.entries[:1]]
        if named or any(not isinstance(command, c.Chat) for command in plan.commands):
            turn = replace(turn, subjects=named or turn.subjects, last_commands=plan.commands)
    if not doubts:
        return c.Plan(commands=tuple(commands))
    (place, doubt), *others = doubts
    before, after = (
        [step for step in steps if not isinstance(step, c.Chat)] for steps in (commands[:place], commands[place:])
    )
    return c.Plan(readings=() if others else tuple((*before, *reading, *after) for reading in doubt.readings))


def _parts(text: str, whole: Message, turn: TurnContext) -> Iterator[Message]:
    """A message is cut only between clauses that each plainly say a different thing, or around small talk."""
    ends = [0, *(end.end() for end in re.finditer(counting("clause_end"), text)), len(text)]
    clauses = [clause for start, end in pairwise(ends) if (clause := text[start:end])]
    part, its_kind = "", None
    for clause in clauses if 1 < len(clauses) <= MOST_CLAUSES else ():
        kind = _kind_of(Message(turn.catalog, clause), turn) if re.search(r"[^\W_ㄱ-ㅣ]", clause) else its_kind
        if part and kind != its_kind and (_TALK in (kind, its_kind) or None not in (kind, its_kind)):
            yield Message(turn.catalog, part)
            part, its_kind = "", None
        part, its_kind = part + clause, kind or its_kind
    yield Message(turn.catalog, part) if part and part != text else whole


def _kind_of(clause: Message, turn: TurnContext) -> str | None:
    """None for a clause that may lean on its neighbours: "two of them", "no onions"."""
    is_option = clause.foods and all(f.is_ingredient and (f.is_attached or f.is_refused) for f in clause.foods)
    if (clause.is_bare and (clause.mentions or clause.loose_counts)) or is_option:
        return None
    chances = _chances(clause, turn)
    if not clause.loose_counts and sum(chances[intent] for intent in _TALKING) >= SURE:
        return _TALK
    [(intent, chance)] = chances.most_common(1)
    return intent if chance >= SURE else None


def _chances(said: Message, turn: TurnContext) -> Chances:
    """The example lines' verdict, weighed by what the message names on this menu."""
    chances = Counter(intents_of(said.masked))
    if topic_named(said, turn.catalog.menu) and chances["off_topic"] < SURE:
        chances["fact"] = 10 * chances["fact"] + POSSIBLE
    if any(food.is_counted and food.entries for food in said.foods):
        for intent in chances.keys() - _COUNTING:
            chances[intent] /= 5
    return Counter({intent: chance / chances.total() for intent, chance in chances.items()})


def _read(said: Message, turn: TurnContext) -> c.Plan:
    if not said.numbers.are_countable:
        return c.Plan()
    if said.is_bare and (said.mentions or said.values("ordinals")) and (again := _asked_again(said, turn)):
        return c.Plan(commands=(again,))
    chances = _chances(said, turn)
    plans: Counter[c.Plan] = Counter()
    for intent, chance in chances.most_common(5):
        found = READERS.get(intent, _nothing)(said, turn) if chance > POSSIBLE / 5 else None
        plans[found if isinstance(found, c.Plan) else c.Plan(commands=(found,) if found else ())] += chance  # type: ignore[assignment]
    [(best, share)] = plans.most_common(1)
    changing = sum(chance for plan, chance in plans.items() if _changes_order(plan))
    if not best.commands:
        is_clear = share >= SURE
    elif _changes_order(best):
        is_clear = share >= SURE
    else:
        is_off_topic = chances["off_topic"] > LIKELY and best.commands != (c.Chat(about="off_topic"),)
        answering = sum(chance for plan, chance in plans.items() if _family(plan) == _family(best))
        is_clear = answering >= LIKELY and changing < LIKELY and not is_off_topic
    needs = {*turn.guest.allergies, *turn.guest.avoids}
    if chances["need"] > 2 * POSSIBLE and any(food.is_ingredient and food.ids - needs for food in said.foods):
        is_clear = is_clear and _family(best) is c.Chat
    if is_clear:
        return best
    likely = (plan for plan, chance in plans.most_common() if chance >= POSSIBLE)
    readings = (
        reading
        for plan in likely
        for reading in (plan.readings or [plan.commands])
        if reading and not isinstance(reading[0], c.Chat)
    )
    return c.Plan(readings=tuple(dict.fromkeys(readings)))


def _asked_again(said: Message, turn: TurnContext) -> c.Command | None:
    """A bare "and the soup?" asks what the last question did, and a bare name with no order under way asks about it."""
    last = turn.last_commands[-1] if turn.last_commands else None
    is_question, is_counted = said.text.rstrip().endswith("?"), bool(said.numbers.counts) and not said.says("the")
    if is_counted and not is_question:
        return None
    if isinstance(last, c.AskPrice):
        return questions.price(said, turn)
    asked = questions.ask(said, turn, "contains" if isinstance(last, c.AskDish) and last.foods else "describe")
    if isinstance(last, c.AskDish) and isinstance(asked, c.AskDish):
        return asked if asked.foods else last.model_copy(update={"dishes": asked.dishes})
    return asked if is_question and not is_counted else None


def _changes_order(plan: c.Plan) -> bool:
    return any(isinstance(step, c.OrderChange) for reading in (plan.commands, *plan.readings) for step in reading)


def _family(plan: c.Plan) -> type | None:
    """Readings of one family give much the same reply, so it hardly matters which is taken."""
    kind = type(plan.commands[0]) if plan.commands else None
    return c.AskDish if kind in (c.AskPrice, c.Find) else kind
