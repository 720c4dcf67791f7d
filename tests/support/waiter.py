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


def ordered(answer):
    """Quantities by dish, with any options in brackets."""
    lines = answer["order"]["lines"]
    return {line["name"] + "".join(f" ({option})" for option in line["options"]): line["quantity"] for line in lines}


def add(dish, quantity=1, **options):
    return {"kind": "add", "item": {"dish": dish, "quantity": quantity, **options}}


def need(item, kind="allergy"):
    return {"kind": "note_need", "need": kind, "item": item}


def ask(*dishes, **what):
    return {"kind": "ask", "dishes": dishes, **what}


def talk(about):
    return {"kind": "chat", "about": about}


def decision(*commands):
    """What a model fills in."""
    return {"commands": list(commands)}
