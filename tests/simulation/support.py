import asyncio
from contextlib import contextmanager

from hansang.graphs.user_simulator.graph import graph
from hansang.simulation.targets import TargetReply, chosen_target


async def simulate(scenario, **context):
    return await graph.ainvoke({"scenario": scenario}, context=context)


def failed(output):
    return [(check["name"], check["turn"]) for check in output["result"]["checks"] if check["passed"] is False]


def texts(output):
    return [message.text for message in output["messages"]]


class Parrot:
    """An assistant that makes no model call, so that each call in a test is the customer's or the judge's."""

    is_local = False

    def __init__(self, respond=lambda line: f"You said: {line}"):
        self.respond, self.heard, self.contexts = respond, [], []
        self.busy = self.busiest = 0

    def find_mistake(self, scenario):
        return None

    async def reply(self, scenario, context, thread, line):
        self.heard.append(line)
        self.contexts.append(context)
        self.busy += 1
        self.busiest = max(self.busiest, self.busy)
        await asyncio.sleep(0.01)
        self.busy -= 1
        return TargetReply(self.respond(line), {"status": "chat"}, 0.01, {})

    @contextmanager
    def in_use(self):
        token = chosen_target.set(self)
        try:
            yield self
        finally:
            chosen_target.reset(token)
