"""Menus on a shared server, under names of their own."""

import uuid
from contextlib import contextmanager

from hansang.menu import published

from .deployment import KEY


@contextmanager
def menu_name(server):
    """A new name. Its menu and the waiters that serve it are gone afterwards."""
    name = f"강남-{uuid.uuid4().hex[:8]}"
    try:
        yield name
    finally:
        sdk = server.sdk()
        for assistant in sdk.assistants.search(graph_id="waiter", limit=100):
            if (assistant["context"] or {}).get("menu") == name:
                sdk.assistants.delete(assistant["assistant_id"])
        for namespace in (published.STAMPS, published.CONTENTS):
            sdk.store.delete_item(namespace, name)


def state_of(server, name):
    return server.http(KEY).get(f"/owner/menus/{name}").raise_for_status().json()


def put_menu(server, name, *dishes, title=None, instance=0, **fields):
    """In place of the edition that is served, unless `replaces` says otherwise. A dish is a name or its fields."""
    menu = {"dishes": [{"name": dish} if isinstance(dish, str) else dish for dish in dishes]}
    menu["facts"] = {"name": {"en": title}} if title else {}
    body = {"menu": menu, "replaces": (state_of(server, name)["served"] or {}).get("id"), **fields}
    return server.http(KEY, instance).put(f"/owner/menus/{name}", json=body)


def served_menu(server, name):
    return published.menu_from(name, server.sdk().store.get_item(published.CONTENTS, name)["value"])
