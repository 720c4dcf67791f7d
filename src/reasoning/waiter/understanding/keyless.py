"""Understanding a guest with no chat model.

The example lines say what kind of request it is, and the menu's words fill it in. Each likely kind gives a reading. The
order changes only where one reading stands out and explains every dish and number; otherwise the guest is asked.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from ...chances import Chances
from .. import commands as c
from ..context import TurnContext
from . import order_changes, questions
from .answers import by_meaning
from .clauses import LIKELY, POSSIBLE, SURE, chances_of, parts_of
from .facts import topic_meant, topic_named
from .intents import LONGEST
from .leftovers import allergens_among, explains_its_foods
from .message import Message

Reader = Callable[[Message, TurnContext], c.Plan | c.Command | None]

OFF_TOPIC = 0.15
"""Nothing is lost by turning a doubtful line away, if it names nothing on the menu."""
_WISHING = ("suggest", "list", "have", "more", "pairing")


def _bill(said: Message, turn: TurnContext) -> c.Command | None:
    is_quote = not (turn.order.lines or turn.service.orders) and any(
        isinstance(last, c.AskPrice) for last in turn.last_commands
    )
    return questions.price(said, turn) if is_quote or any(food.entries for food in said.foods) else c.ShowOrder()


def _split(said: Message, turn: TurnContext) -> c.Command:
    counts = [*said.numbers.people.values(), *said.quantities.loose, *[2] * ("half" in said.sizes)]
    return c.ShowOrder(split=next((count for count in counts if count > 1), None))


def _price(said: Message, turn: TurnContext) -> c.Command | None:
    """A bare "how much is it?" after ordering asks for the total."""
    was_ordering = any(isinstance(last, c.OrderChange | c.ShowOrder | c.Send) for last in turn.last_commands)
    is_bare = not (said.mentions or said.quantities.loose or said.values("ordinals") or said.strangers)
    if was_ordering and (turn.order.lines or turn.service.orders) and is_bare:
        return c.ShowOrder()
    # "Do you charge for bringing wine?"
    topic = not any(food.entries for food in said.foods) and not is_bare and topic_meant(said, turn.catalog.menu)
    return c.AskFact(topic=topic) if topic and said.foods else questions.price(said, turn)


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
        plan = _understand(turn.message, turn)
        return _last_words(plan, turn) if plan.unexplained else plan
    if not re.search(r"\w\w", rest):
        # "No onions on that, he hates them" changes a dish too.
        plan = _understand(turn.message, turn)
        is_an_option = plan.commands and all(isinstance(step, c.Replace | c.Chat) for step in plan.commands)
        return plan if is_an_option and _changes_order(plan) else c.Plan(commands=(c.Chat(about="needs"),))
    # Cutting the needs out may leave a sentence that reads worse than the whole.
    plans = [_understand(text, turn) for text in (rest, turn.message)]
    plan = _last_words([*filter(_is_a_request, plans), *filter(_changes_order, plans), plans[0]][0], turn)
    chances = chances_of(Message(turn.catalog, rest[:LONGEST]), turn)
    is_missed = not _is_a_request(plan) and chances["add"] + chances["remove"] + chances["change"] >= SURE
    return plan.model_copy(update={"is_a_missed_change": is_missed})


def _last_words(plan: c.Plan, turn: TurnContext) -> c.Plan:
    """The story of an allergy often ends in "what can I eat?", with no punctuation before it."""
    for count in () if _is_a_request(plan) or _changes_order(plan) else range(7, 1, -1):
        said = Message(turn.catalog, " ".join(turn.message[-LONGEST:].split()[-count:]))
        chances = chances_of(said, turn)
        if chances["avoid"] >= SURE:
            return c.Plan(commands=(c.ListConflicts(),), unexplained=plan.unexplained)
        if chances["suggest"] + chances["list"] >= SURE and not allergens_among(said.foods, turn):
            return c.Plan(commands=(questions.find(said, turn),), unexplained=plan.unexplained)
    return plan


def _understand(text: str, turn: TurnContext) -> c.Plan:
    whole = Message(turn.catalog, text[:LONGEST])
    if len(text) > LONGEST:
        return c.Plan(unexplained=allergens_among(whole.foods, turn))
    if turn.is_answering and (chosen := by_meaning(whole, turn)):
        return c.Plan(commands=chosen.commands, is_chosen=True)
    commands: list[c.Command] = []
    doubts: list[tuple[int, c.Plan]] = []
    unexplained: list[str] = []
    for said in parts_of(text, whole, turn):
        plan = _with_leftovers(_read(said, turn), said, turn)
        if not plan.commands and (said.foods or said.quantities.loose or plan.readings or said is whole):
            doubts.append((len(commands), plan))
        commands += plan.commands
        unexplained += plan.unexplained
        # A later part may speak of an earlier one: "the set sounds good, one of those".
        named = [entry for food in said.foods if not food.is_ingredient for entry in food.entries[:1]]
        if named or _is_a_request(plan):
            turn = replace(turn, subjects=named or turn.subjects, last_commands=plan.commands)
    plan = c.Plan(commands=tuple(commands), unexplained=tuple(unexplained))
    if order_changes.NO_SUCH_LINE in commands and sum(isinstance(step, c.OrderChange) for step in commands) > 1:
        return c.Plan(unexplained=plan.unexplained)  # Half of a swap would leave both dishes on the bill.
    if not doubts and not (whole.says("doubt") and _changes_order(plan)):
        return plan
    doubts = doubts or [(0, c.Plan(readings=((),)))]
    (place, doubt), *others = doubts
    before, after = ([s for s in steps if not isinstance(s, c.Chat)] for steps in (commands[:place], commands[place:]))
    readings = () if others else tuple((*before, *reading, *after) for reading in doubt.readings)
    return c.Plan(readings=readings, unexplained=tuple(unexplained))


def _read(said: Message, turn: TurnContext) -> c.Plan:
    if not said.numbers.are_countable:
        return c.Plan()
    if said.is_bare and (said.mentions or said.values("ordinals")) and (again := _asked_again(said, turn)):
        return c.Plan(commands=(again,))
    chances = chances_of(said, turn)
    if not (said.foods or said.sizes) and chances["off_topic"] >= max(OFF_TOPIC, max(chances.values()) / 2):
        return c.Plan(commands=(c.Chat(about="off_topic"),))
    # Intents that come to the same commands pool their chances.
    plans = Chances[c.Plan]()
    for intent, chance in chances.most_common(5):
        found = READERS.get(intent, _nothing)(said, turn) if chance > POSSIBLE / 5 else None
        plans[found if isinstance(found, c.Plan) else c.Plan(commands=(found,) if found else ())] += chance
    may_be_a_need = chances["need"] > 2 * POSSIBLE and allergens_among(said.foods, turn)
    [(best, _)] = plans.most_common(1)
    if _stands_out(plans) and (_family(best) is c.Chat or not (may_be_a_need or chances["off_topic"] > LIKELY)):
        return best
    likely = (plan for plan, chance in plans.most_common() if chance >= POSSIBLE)
    readings = (steps for plan in likely for steps in plan.readings or [plan.commands])
    return c.Plan(readings=tuple(dict.fromkeys(s for s in readings if s and not isinstance(s[0], c.Chat))))


def _stands_out(plans: Chances[c.Plan]) -> bool:
    [(best, share), (_, next_share)] = [*plans.most_common(2), (c.Plan(), 0.0)][:2]
    if not best.commands or _changes_order(best):
        return share >= SURE or (share >= (SURE + LIKELY) / 2 and share >= 3 * next_share)
    # Small talk is the worst reply to a change of order, since the guest may think that it was made.
    changing = sum(chance for plan, chance in plans.items() if _changes_order(plan))
    alike = sum(chance for plan, chance in plans.items() if _family(plan) == _family(best))
    return alike >= LIKELY and changing < (
        POSSIBLE if _family(best) in (c.Chat, c.CallStaff) else min(LIKELY, alike / 2) + POSSIBLE
    )


def _with_leftovers(plan: c.Plan, said: Message, turn: TurnContext) -> c.Plan:
    """An allergen is searched for only where the line is plainly a wish for it. Otherwise it may be an allergy."""
    search = plan.commands[0] if plan.commands and isinstance(plan.commands[0], c.Find) else None
    if not search:
        return (
            plan
            if explains_its_foods(plan)
            else plan.model_copy(update={"unexplained": allergens_among(said.foods, turn)})
        )
    chances = chances_of(said, turn)
    is_plain = (
        sum(chances[intent] for intent in _WISHING) >= SURE and chances["need"] < POSSIBLE / 2 and not said.strangers
    )
    doubtful = [
        food
        for food in said.foods
        if (food.is_refused or not (is_plain or food.is_attached)) and allergens_among([food], turn)
    ]
    terms = tuple(term for term in search.terms if not any(term in food.terms for food in doubtful))
    return c.Plan(commands=(search.model_copy(update={"terms": terms}),), unexplained=allergens_among(doubtful, turn))


def _is_a_request(plan: c.Plan) -> bool:
    return any(isinstance(step, c.OrderChange | c.Question) and step != c.AskFact(topic="") for step in plan.commands)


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
