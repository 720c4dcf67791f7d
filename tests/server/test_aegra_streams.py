"""Aegra subscribes to a run's events only after it has read the stored ones."""

import pytest

from hansang.server.aegra import with_missed_events

EVENTS = [("run_event_1", "first sentence"), ("run_event_2", "second sentence"), ("run_event_3", "end")]


class Broker:
    """The run writes `missed` events just before the subscription starts, and the others after it."""

    def __init__(self, missed):
        self.missed, self.stored = missed, []

    async def live(self):
        self.stored += EVENTS[: self.missed]
        for event in EVENTS[self.missed :]:
            self.stored.append(event)
            yield event

    async def replay(self, after):
        return list(self.stored)


@pytest.mark.parametrize("missed", range(len(EVENTS) + 1))
async def test_events_written_just_before_the_subscription_arrive_in_order(missed):
    arrived = [event async for event in with_missed_events(Broker.live)(Broker(missed))]
    assert list(dict.fromkeys(arrived)) == EVENTS
