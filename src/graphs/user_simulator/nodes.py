"""The simulator's nodes. A failure ends the conversation, and the result says whose fault it was."""

import asyncio
import json
from functools import lru_cache
from typing import Any, Literal

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.runtime import Runtime

from ... import words
from ...errors import HansangError
from ...reasoning.model import ChatModel
from ...reasoning.simulator.customer import next_message
from ...reasoning.simulator.judge import judge_criteria, not_judged
from ...search.catalog import open_collection
from ...search.threads import in_document_thread
from ...settings import settings
from ...simulation.checks import code_checks, uses_rule
from ...simulation.loading import scenario_from
from ...simulation.results import Check, EndReason, result_of, turns_in
from ...simulation.rules import GroundTruth
from ...simulation.scenario import MOST_TURNS, Scenario
from ...simulation.targets import AssistantError, LocalTarget, Target, chosen_target
from ...tracing import tag_trace
from ..shared.context import Context, context_of
from ..shared.menus import menu_for
from ..shared.state import THREAD_FORMAT, Update, check_format
from .state import State


async def prepare(state: State, runtime: Runtime[Context]) -> Update:
    """Load the scenario, and remove any earlier conversation from this thread."""
    check_format(state)
    earlier = [RemoveMessage(message.id) for message in state["messages"] if message.id]
    fresh = {"format": THREAD_FORMAT, "messages": earlier, "thread": {}, "finished": False}
    fresh |= dict.fromkeys(["plan", "result", "error", "crash"])
    await asyncio.to_thread(words.load_all)
    try:
        scenario = await asyncio.to_thread(scenario_from, state.get("scenario"), _target(runtime).find_mistake)
    except HansangError as error:
        return {**fresh, "error": str(error)}
    tag_trace(mode=settings().mode, scenario=scenario.name)
    return {**fresh, "plan": scenario.model_dump(mode="json", exclude_defaults=True)}


async def simulated_user(state: State, runtime: Runtime[Context]) -> Update:
    """Write the customer's next message."""
    try:
        line = await next_message(_scenario(state), turns_in(state["messages"]), _model(runtime))
    except HansangError as error:
        return {"error": f"The customer could not continue. {error}"}
    return {"messages": [] if line.text is None else [HumanMessage(line.text)], "finished": line.last}


async def assistant(state: State, runtime: Runtime[Context]) -> Update:
    """Send the message to the assistant under test. Only its reply comes back, never its tool calls."""
    scenario, line = _scenario(state), str(state["messages"][-1].text)
    try:
        replied = await _target(runtime).reply(scenario, _options(scenario, runtime), state["thread"], line)
    except AssistantError as error:
        return {"crash": str(error)}
    except HansangError as error:
        return {"error": f"The assistant could not be run. {error}"}
    about = {"answer": replied.answer, "seconds": round(replied.seconds, 4)}
    return {"messages": [AIMessage(replied.text, response_metadata=about)], "thread": replied.thread}


async def verdict(state: State, runtime: Runtime[Context]) -> Update:
    """Run the checks in code, and ask the model to judge the other criteria."""
    if not state["plan"]:
        return {"result": result_of([], "error", state["error"])}
    scenario, turns, model = _scenario(state), turns_in(state["messages"]), _model(runtime)
    error, is_complete = state["error"], not _has_failed(state)
    checks = [Check(name="replies", passed=False, detail=state["crash"], turn=len(turns))] if state["crash"] else []
    rulings = not_judged(scenario.judge, "the conversation has no verdict" if model else "no model is set to judge it")
    try:
        truth = await _ground_truth(scenario, runtime)
        checks += await in_document_thread(
            code_checks, scenario, turns, truth, with_model=bool(model), is_complete=is_complete
        )
        if model and is_complete and scenario.judge:
            rulings = await judge_criteria(scenario.judge, turns, model)
    except HansangError as failure:
        error = error or f"The conversation could not be checked. {failure}"
    reason: EndReason = "error" if error or not is_complete else "finished" if state["finished"] else "max_turns"
    return {"result": result_of(checks + rulings, reason, error), "thread": {}}


async def after_customer(state: State) -> Literal["assistant", "verdict"]:
    """The assistant also receives the customer's last message."""
    return "assistant" if not _has_failed(state) and isinstance(state["messages"][-1], HumanMessage) else "verdict"


async def continue_or_end(state: State, runtime: Runtime[Context]) -> Literal["simulated_user", "verdict"]:
    if _has_failed(state) or state["finished"]:
        return "verdict"
    limit = min(context_of(runtime).max_turns or _scenario(state).turn_limit, MOST_TURNS)
    return "simulated_user" if len(turns_in(state["messages"])) < limit else "verdict"


def _has_failed(state: State) -> bool:
    return bool(state["error"] or state["crash"])


def _scenario(state: State) -> Scenario:
    return _validated(json.dumps(state["plan"]))


_validated = lru_cache(maxsize=64)(Scenario.model_validate_json)
"""Every node needs the scenario, and validating it each time would cost as much as a waiter's turn."""


def _model(runtime: Runtime[Context]) -> ChatModel | None:
    return ChatModel(context_of(runtime).model) if settings().mode == "generative" else None


def _target(runtime: Runtime[Context]) -> Target:
    return chosen_target.get() or LocalTarget(runtime.store)


def _options(scenario: Scenario, runtime: Runtime[Context]) -> dict[str, Any]:
    """Return the target's context: this run's options, except the simulator's own, overridden by the scenario's."""
    shared = context_of(runtime).model_dump(exclude_defaults=True, exclude={"guest_id", "max_turns", "model"})
    return {**shared, **scenario.context}


async def _ground_truth(scenario: Scenario, runtime: Runtime[Context]) -> GroundTruth:
    options = _options(scenario, runtime)
    menu = collection = None
    if uses_rule(scenario, "suits") or (uses_rule(scenario, "never_offers") and _target(runtime).is_local):
        menu = await menu_for(Runtime(context=Context.model_construct(**options), store=runtime.store))
    if uses_rule(scenario, "grounded") and _target(runtime).is_local:
        collection = await in_document_thread(open_collection, options.get("collection"))
    return GroundTruth(menu, collection)
