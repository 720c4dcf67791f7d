from .graphs import Thread


async def chat(*lines, **context):
    """The last answer of a conversation with the waiter."""
    thread = Thread("waiter", **context)
    return [await thread.say(line) for line in lines][-1]


def offered(answer):
    return [dish["name"] for dish in answer["dishes"] if dish["offered"]]


def warned(answer):
    return [dish["name"] for dish in answer["dishes"] if dish["warnings"]]


def chips(answer):
    return {chip["id"] for chip in answer["guest"]["chips"]}


def form(intent, dishes=(), keywords="", **needs):
    """What the model decides. A dish is a name, or a name and a quantity."""
    named = [dish if isinstance(dish, tuple) else (dish, 1) for dish in dishes]
    return {
        "intent": intent,
        "dishes": [{"name": name, "quantity": quantity} for name, quantity in named],
        "keywords": keywords,
        "needs": [{"kind": kind, "food": food} for kind, food in needs.items()],
    }
