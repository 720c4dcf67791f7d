"""The part of the prompts that a provider could not cache."""

import json
from collections import defaultdict
from os.path import commonprefix

from tests.support.openai_wire import tokens_in

from .stand_in import Json


def uncached_tokens(requests: list[Json]) -> int:
    """Count the tokens after the prefix that all calls of one kind share.

    A provider puts the tools and the reply's schema before the messages, so those define a call's kind. A kind with
    only one distinct prompt shows no fixed prefix, and all of it counts.
    """
    kinds: dict[str, list[str]] = defaultdict(list)
    for request in requests:
        schemas = [request[part] for part in ("tools", "response_format") if request.get(part)]
        kinds[json.dumps(schemas)].append(json.dumps([*schemas, request["messages"]], ensure_ascii=False))
    total = 0
    for prompts in kinds.values():
        shared = len(commonprefix(prompts)) if len(set(prompts)) > 1 else 0  # noqa: RUF071
        total += sum(tokens_in(prompt[shared:]) for prompt in prompts)
    return total
