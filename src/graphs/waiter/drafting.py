"""Drafting the reply: running the commands or asking a question first, and adding the warnings that it needs."""

from dataclasses import replace

from ...menu.allergens import allergen_label, conflicts
from ...menu.guest import Guest
from ...menu.queries.catalog import MenuEntry
from ...reasoning.waiter import commands as c
from ...reasoning.waiter.context import TurnContext
from ...reasoning.waiter.needs import FIELDS, has_unclear_restriction, names_an_allergy
from ...reasoning.waiter.replies.draft import Draft, asking, keys_of, merged
from ...reasoning.waiter.replies.labels import choice, label_of
from ...reasoning.waiter.replies.templates import in_other_language, paragraph
from ...reasoning.waiter.understanding.unexplained_foods import dishes_mentioned, may_be_about_food
from ...settings import settings
from ...tools.order_review import on_the_menu, review_order
from ...tools.sending import news, with_reminder
from ...tools.staff import call_staff
from ...tools.waiter import run, with_warnings
from ..shared.state import Update
from .state import State, update
from .turn import has_unnamed_allergy, last_order, was_asked_if_unwell

_ABOUT_FOOD = c.OrderChange | c.Find | c.AskDish | c.AskPrice | c.ListConflicts


def draft_for(state: State, turn: TurnContext) -> tuple[c.Plan, Draft]:
    """The plan as it was carried out, and its reply."""
    review = review_order(turn)
    turn = replace(turn, order=review.order if review and review.order else on_the_menu(turn))
    plan, named = _resume_request(state, turn), dishes_mentioned(turn)
    if review and review.asks:
        # Its question comes first.
        rest = tuple(step for step in plan.commands if not isinstance(step, c.Send | c.ConfirmSend))
        plan = plan if rest == plan.commands else plan.model_copy(update={"commands": rest or (c.Chat(about="needs"),)})
    if any(isinstance(step, c.OrderChange) for steps in (plan.commands, *plan.interpretations) for step in steps):
        # "Without onion" is then a note for the kitchen, and no reason to refuse the dish.
        turn = replace(turn, this_turn=Guest(diets=turn.this_turn.diets))
    draft = _question_first(state, turn, plan) or run(plan, turn)
    # What sounds like an allergy being told may be a reaction, and so may one that we asked about to no answer.
    is_indirect = (
        state.change.is_told and state.question and (state.danger != "none" or not names_an_allergy(state.question))
    )
    is_unanswered = was_asked_if_unwell(state) and not plan.is_chosen
    updates = news(turn)
    is_warned = any(turn.say("if_unwell") in each.text for each in (*updates, draft))
    if ((is_indirect and turn.needs.allergies and not draft.text) or is_unanswered) and not is_warned:
        draft = draft.model_copy(update={"text": paragraph(turn.say("if_unwell"), draft.text)})
    draft = with_warnings(draft, turn, named)
    if review:
        draft = merged([review, draft])
    # A bill with sent orders marks the unsent lines itself.
    is_bill = any(isinstance(step, c.ShowOrder) for step in plan.commands) and not turn.service.orders
    is_chat = all(isinstance(step, c.Chat) for step in state.plan.commands[:1])
    if draft.order or _was_confirming(state) or is_bill or is_chat:
        draft = with_reminder(draft, turn)
    draft = merged([*updates, draft])
    if state.change.doubted and not draft.asks:
        draft = _asking_about(state.change.doubted, draft, turn)
    if turn.has_unnamed_allergy and not state.change.unnamed and draft.offered:
        draft = draft.model_copy(update={"text": paragraph(draft.text, turn.say("still_unnamed"))})
    is_at_risk = turn.needs.allergies or state.unconfirmed or state.has_unnamed
    is_harmless = not (
        is_at_risk or state.plan.is_chosen or named or (draft.status == "chat" and may_be_about_food(turn))
    )
    return plan, draft.model_copy(
        update={
            "translated": _translated(state, turn, named),
            "open_to_wording": draft.open_to_wording if is_harmless else "",
            "order": draft.order or turn.order,
        }
    )


def follow_up(state: State, draft: Draft) -> Update:
    """Store what the next message may refer to."""
    asked = tuple(command for command in state.plan.commands if isinstance(command, _ABOUT_FOOD | c.ShowOrder | c.Send))
    is_waiting = state.change.unnamed and draft.asks and not draft.choices
    return update(
        subjects=draft.offered or draft.named or state.subjects,
        suggested=draft.offered if len(draft.offered) > 1 else state.suggested,
        last_commands=asked or (() if is_waiting else state.last_commands),
        asked_which=is_waiting,
        has_unnamed=has_unnamed_allergy(state),
        result=Draft(),
    )


def _resume_request(state: State, turn: TurnContext) -> c.Plan:
    """After a message that only tells a need, go back to the waiting question, or to the dishes just offered."""
    plan = state.plan
    is_alone = all(isinstance(command, c.Chat | c.NoteNeed | c.WithdrawNeed) for command in plan.commands)
    is_in_doubt = (
        plan.interpretations or plan.is_a_missed_change or state.change.unnamed or _is_in_another_language(state)
    )
    is_declined = plan.is_chosen and not state.change.is_told
    if _was_confirming(state) and turn.order.lines and is_alone and not (is_in_doubt or is_declined):
        return c.Plan(commands=(c.Send(),))  # "Very good" in reply to a yes that was not plain would pass for "sent".
    if not (state.change.is_told and is_alone) or is_in_doubt:
        return plan
    if state.asked_which:
        return c.Plan(commands=state.last_commands or (c.Find(),))
    ordered = {line.dish for line in (*state.order.lines, *turn.service.sent_lines)}
    is_added = state.change.added or state.change.doubted
    if is_added and (
        conflicting := keys_of(e for e in turn.subjects if not turn.can_offer(e) and e.key not in ordered)
    ):
        return c.Plan(commands=(c.AskDish(dishes=conflicting),))
    return c.Plan(
        commands=(c.Find(),)
        if state.question.rstrip().endswith("?") and is_added and state.danger == "none"
        else (c.Chat(about="needs"),)
    )


def _question_first(state: State, turn: TurnContext, plan: c.Plan) -> Draft | None:
    say, is_judged = turn.say, settings().mode == "generative"
    is_explained = state.change.is_told or any(
        isinstance(step, c.OrderChange | c.AskPrice | c.ShowOrder) for step in plan.commands
    )
    if state.danger == "likely" or (state.danger == "possible" and not (is_judged or is_explained or plan.is_chosen)):
        go_on = tuple(
            command for command in plan.commands if not isinstance(command, c.Chat | c.NoteNeed | c.CallStaff)
        )
        yes = c.Choice(label=say("tap_emergency"), commands=(c.Emergency(),), answer="yes")
        no = c.Choice(label=say("tap_all_well"), commands=go_on or (c.Chat(about="agree"),), answer="no")
        # The call has been stored whatever the answer will be.
        text = call_staff(c.CallStaff(), turn).text if c.CallStaff() in plan.commands else say("if_unwell")
        return asking(text, say("ask_unwell"), [yes, no])
    if _is_in_another_language(state):
        choices = [choice(turn, c.Find()), choice(turn, c.ListSections())]
        return asking(paragraph(say("cannot_read"), say("if_unwell")), say("ask_wish"), choices)
    is_about_allergens = any(
        isinstance(step, c.Recall) or "allergens" in getattr(step, "aspects", ()) for step in plan.commands
    )
    if state.change.unnamed and not is_about_allergens:
        return asking(say("unnamed_allergy"), say("ask_allergy"))
    is_a_search = any(isinstance(step, c.Find) for step in plan.commands)
    is_told_alone = plan.commands == (c.Chat(about="discomfort"),)
    if is_judged or plan.is_chosen or not (is_a_search or is_told_alone) or not has_unclear_restriction(state.question):
        return None
    if is_a_search:
        return _asking_which_diet(plan.commands, turn)
    return merged([Draft(text=say("if_unwell")), _asking_which_diet((c.Find(),), turn)])


def _asking_which_diet(request: c.Commands, turn: TurnContext) -> Draft:
    """Each choice goes on with the guest's request."""
    diets = [c.NoteNeed(need="diet", item=diet) for diet in ("vegan", "vegetarian")]
    choices = [c.Choice(label=label_of(turn, [diet]), commands=(diet, *request)) for diet in diets]
    choices.append(c.Choice(label=turn.say("tap_suggest_anyway"), commands=request))
    return asking(turn.say("unclear_restriction"), turn.say("ask_restriction"), choices)


def _was_confirming(state: State) -> bool:
    return bool(last_order(state)["state"] == "confirming")


def _is_in_another_language(state: State) -> bool:
    return bool(state.other_language) and not state.plan.commands


def _asking_about(doubted: Guest, draft: Draft, turn: TurnContext) -> Draft:
    say, needs = turn.say, [(need, item) for need, field in FIELDS.items() for item in getattr(doubted, field)]
    withdrawals = tuple(c.WithdrawNeed(need=need, item=item) for need, item in needs)
    allergy, dislike = (
        tuple(c.NoteNeed(need="diet" if need == "diet" else kind, item=item) for need, item in needs)
        for kind in ("allergy", "avoid")
    )
    has_a_food = allergy != dislike
    choices = [c.Choice(label=say("tap_allergy" if has_a_food else "tap_yes"), commands=allergy, answer="yes")]
    if has_a_food:
        choices.append(c.Choice(label=say("tap_dislike"), commands=(*withdrawals, *dislike)))
    choices.append(c.Choice(label=say("tap_no_need"), commands=withdrawals, answer="no"))
    question = say("ask_need", items=say.foods((item for _, item in needs), "or"))
    status = "clarify" if draft.text in ("", say("if_unwell")) else draft.status
    return draft.model_copy(update={"question": question, "choices": tuple(choices), "asks": True, "status": status})


def _translated(state: State, turn: TurnContext, named: list[MenuEntry]) -> str:
    """The allergy warnings, for a guest who wrote in another language."""
    language = state.other_language
    if language not in ("ja", "zh", "es"):
        return ""

    def listed(items: list[str]) -> str:
        return ", ".join(allergen_label(item, language) for item in dict.fromkeys(items))

    told = [*state.change.added.allergies, *state.change.doubted.allergies]
    found = {
        entry.name(turn.language): [conflict.item for conflict in conflicts(entry.dish, turn.needs)] for entry in named
    }
    return paragraph(
        in_other_language("allergy_warning", language, items=listed(told)) if told else "",
        *(
            in_other_language("do_not_eat", language, dish=name, items=listed(items))
            for name, items in found.items()
            if items
        ),
        in_other_language("cannot_read", language) if _is_in_another_language(state) else "",
    )
