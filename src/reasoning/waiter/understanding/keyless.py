"""Parsing a guest's message with no chat model.

A classifier trained on the example messages gives the likely intents, and the menu's words fill in their commands. Each
intent gives one interpretation. The order changes only if one is clearly best and explains every dish and number.
Otherwise the guest is asked.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from ...probabilities import Probabilities
from .. import commands as c
from ..context import TurnContext
from . import order_changes, questions
from .answers import by_meaning
from .clauses import LIKELY, POSSIBLE, SURE, intent_probabilities, split_by_intent
from .facts import topic_meant, topic_named
from .intents import LONGEST_PARSED
from .message import ParsedMessage
from .unexplained_foods import allergens_among, explains_its_foods

Parser = Callable[[ParsedMessage, TurnContext], c.Plan | c.Command | None]

OFF_TOPIC = 0.15
"""The probability at which a message is off topic. It is low, since such a message names nothing on the menu."""
_SEARCH_INTENTS = ("suggest", "list", "have", "more", "pairing")


def _bill(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
    is_quote = not (turn.order.lines or turn.service.orders) and any(
        isinstance(last, c.AskPrice) for last in turn.last_commands
    )
    return questions.price(said, turn) if is_quote or any(food.entries for food in said.foods) else c.ShowOrder()


def _split(said: ParsedMessage, turn: TurnContext) -> c.Command:
    counts = [count for count in (*said.numbers.people.values(), *said.quantities.unattached) if count > 1]
    return c.ShowOrder(split=next(iter(counts), 2 if "half" in said.sizes else None))


def _price(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
    """A bare "how much is it?" after ordering asks for the total."""
    was_ordering = any(isinstance(last, c.OrderChange | c.ShowOrder | c.Send) for last in turn.last_commands)
    is_bare = not (said.mentions or said.quantities.unattached or said.values("ordinals") or said.unknown_words)
    if was_ordering and (turn.order.lines or turn.service.orders) and is_bare:
        return c.ShowOrder()
    # "Do you charge for bringing wine?"
    topic = not any(food.entries for food in said.foods) and not is_bare and topic_meant(said, turn.catalog.menu)
    return c.AskFact(topic=topic) if topic and said.foods else questions.price(said, turn)


def _may_i(said: ParsedMessage, turn: TurnContext) -> c.Plan | c.Command | None:
    """ "Can I have the soup?" orders it, unless the guest has needs to check it against."""
    has_needs = turn.guest.allergies or turn.guest.diets or turn.guest.avoids
    return questions.ask(said, turn, "check") if has_needs else order_changes.add(said, turn)


def _fact(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
    is_on_a_dish = any(food.mention.exact and not food.is_ingredient for food in said.foods)
    topic = (topic_named if is_on_a_dish else topic_meant)(said, turn.catalog.menu)
    return questions.ask(said, turn, "describe") if is_on_a_dish and not topic else c.AskFact(topic=topic or "")


def _always(command: c.Command, *, with_foods: Parser | None = None) -> Parser:
    return lambda said, turn: with_foods(said, turn) if with_foods and said.foods else command


def _nothing(said: ParsedMessage, turn: TurnContext) -> None:
    return None


PARSERS: dict[str, Parser] = {
    **{command.kind: _always(command) for command in c.questions_without_fields()},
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
    "staff": lambda said, turn: c.Chat(about="agree") if said.says("no_call") else c.CallStaff(),
    "hello": _always(c.Chat(about="hello"), with_foods=_nothing),
    "goodbye": _always(c.Chat(about="goodbye"), with_foods=_nothing),
    "thanks": _always(c.Chat(about="thanks")),
    "yes": _always(c.Chat(about="agree"), with_foods=_nothing),
    "no": _always(c.Chat(about="agree"), with_foods=_nothing),
    "like": _always(c.Chat(about="agree")),
    "chat": _always(c.Chat(about="small_talk")),
    "calm": _always(c.Chat(about="discomfort")),
    "recovered": _always(c.Chat(about="discomfort")),
    "need": _always(c.Chat(about="discomfort")),
    "off_topic": _always(c.Chat(about="off_topic")),
}
"""By intent. A question with no fields needs no entry, if its examples are listed under its `kind`."""


def understand(turn: TurnContext, rest: str | None = None) -> c.Plan:
    """`rest` is the message without the needs that it tells, if it tells any. Blocks."""
    if rest is None:
        plan = _understand(turn.message, turn)
        return _request_at_the_end(plan, turn) if plan.unexplained else plan
    if not re.search(r"\w\w", rest):
        # "No onions on that, he hates them" changes a dish too.
        plan = _understand(turn.message, turn)
        is_an_option = plan.commands and all(isinstance(step, c.Replace | c.Chat) for step in plan.commands)
        return plan if is_an_option and _changes_order(plan) else c.Plan(commands=(c.Chat(about="needs"),))
    # Cutting the needs out may leave a sentence that is harder to parse than the whole.
    plans = [_understand(text, turn) for text in (rest, turn.message)]
    useful = [plan for plan in plans if _is_a_request(plan)] or [plan for plan in plans if _changes_order(plan)]
    plan = _request_at_the_end((useful or plans)[0], turn)
    scores = intent_probabilities(ParsedMessage(turn.catalog, rest[:LONGEST_PARSED]), turn)
    is_missed = not _is_a_request(plan) and scores["add"] + scores["remove"] + scores["change"] >= SURE
    return plan.model_copy(update={"is_a_missed_change": is_missed})


def _request_at_the_end(plan: c.Plan, turn: TurnContext) -> c.Plan:
    """The story of an allergy often ends in "what can I eat?", with no punctuation before it."""
    if _is_a_request(plan) or _changes_order(plan):
        return plan
    for count in range(7, 1, -1):
        said = ParsedMessage(turn.catalog, " ".join(turn.message[-LONGEST_PARSED:].split()[-count:]))
        scores = intent_probabilities(said, turn)
        if scores["avoid"] >= SURE:
            return c.Plan(commands=(c.ListConflicts(),), unexplained=plan.unexplained)
        if scores["suggest"] + scores["list"] >= SURE and not allergens_among(said.foods, turn):
            return c.Plan(commands=(questions.find(said, turn),), unexplained=plan.unexplained)
    return plan


def _understand(text: str, turn: TurnContext) -> c.Plan:
    whole = ParsedMessage(turn.catalog, text[:LONGEST_PARSED])
    if len(text) > LONGEST_PARSED:
        return c.Plan(unexplained=allergens_among(whole.foods, turn))
    if turn.is_answering and (chosen := by_meaning(whole, turn)):
        return c.Plan(commands=chosen.commands, is_chosen=True)
    commands: list[c.Command] = []
    doubts: list[tuple[int, c.Plan]] = []
    unexplained: list[str] = []
    for said in split_by_intent(text, whole, turn):
        plan = _with_unexplained_foods(_parse(said, turn), said, turn)
        if not plan.commands and (said.foods or said.quantities.unattached or plan.interpretations or said is whole):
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
    if len(doubts) > 1:
        return c.Plan(unexplained=plan.unexplained)
    # Each interpretation of the doubtful part is offered together with the parts that were understood.
    place, doubt = doubts[0] if doubts else (0, c.Plan(interpretations=((),)))
    before, after = ([s for s in steps if not isinstance(s, c.Chat)] for steps in (commands[:place], commands[place:]))
    interpretations = tuple((*before, *steps, *after) for steps in doubt.interpretations)
    lacks_a_total = whole.quantities.is_per_person and not interpretations
    return c.Plan(interpretations=interpretations, unexplained=plan.unexplained, lacks_a_total=lacks_a_total)


def _parse(said: ParsedMessage, turn: TurnContext) -> c.Plan:
    if not said.numbers.are_countable:
        return c.Plan()
    if said.is_bare and (said.mentions or said.values("ordinals")) and (again := _repeat_last_question(said, turn)):
        return c.Plan(commands=(again,))
    scores = intent_probabilities(said, turn)
    if not (said.foods or said.sizes) and scores["off_topic"] >= max(OFF_TOPIC, max(scores.values()) / 2):
        return c.Plan(commands=(c.Chat(about="off_topic"),))
    # Intents that come to the same commands pool their scores.
    plans = Probabilities[c.Plan]()
    for intent, score in scores.most_common(5):
        found = PARSERS.get(intent, _nothing)(said, turn) if score > POSSIBLE / 5 else None
        plans[found if isinstance(found, c.Plan) else c.Plan(commands=(found,) if found else ())] += score
    may_be_a_need = scores["need"] > 2 * POSSIBLE and allergens_among(said.foods, turn)
    [(best, _)] = plans.most_common(1)
    if _is_clear_winner(plans) and (
        _kind_of_reply(best) is c.Chat or not (may_be_a_need or scores["off_topic"] > LIKELY)
    ):
        return best
    likely = (plan for plan, score in plans.most_common() if score >= POSSIBLE)
    interpretations = (steps for plan in likely for steps in plan.interpretations or [plan.commands])
    return c.Plan(
        interpretations=tuple(dict.fromkeys(s for s in interpretations if s and not isinstance(s[0], c.Chat)))
    )


def _is_clear_winner(plans: Probabilities[c.Plan]) -> bool:
    (best, share), *others = plans.most_common()
    next_share = others[0][1] if others else 0.0
    if not best.commands or _changes_order(best):
        return share >= SURE or (share >= (SURE + LIKELY) / 2 and share >= 3 * next_share)
    # Small talk is the worst reply to a change of order, since the guest may think that it was made.
    changing = sum(score for plan, score in plans.items() if _changes_order(plan))
    alike = sum(score for plan, score in plans.items() if _kind_of_reply(plan) == _kind_of_reply(best))
    limit = POSSIBLE if _kind_of_reply(best) in (c.Chat, c.CallStaff) else min(LIKELY, alike / 2) + POSSIBLE
    return alike >= LIKELY and changing < limit


def _with_unexplained_foods(plan: c.Plan, said: ParsedMessage, turn: TurnContext) -> c.Plan:
    """An allergen is searched for only if the message clearly asks for it. Otherwise it may be an allergy."""
    search = plan.commands[0] if plan.commands and isinstance(plan.commands[0], c.Find) else None
    if not search:
        if explains_its_foods(plan):
            return plan
        return plan.model_copy(update={"unexplained": allergens_among(said.foods, turn)})
    scores = intent_probabilities(said, turn)
    is_plain = (
        sum(scores[intent] for intent in _SEARCH_INTENTS) >= SURE
        and scores["need"] < POSSIBLE / 2
        and not said.unknown_words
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


def _repeat_last_question(said: ParsedMessage, turn: TurnContext) -> c.Command | None:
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
    return any(
        isinstance(step, c.OrderChange)
        for interpretation in (plan.commands, *plan.interpretations)
        for step in interpretation
    )


def _kind_of_reply(plan: c.Plan) -> type | None:
    """Interpretations of one kind get almost the same reply, so any of them will do."""
    kind = type(plan.commands[0]) if plan.commands else None
    return c.AskDish if kind in (c.AskPrice, c.Find) else kind
