"""Every route of the running server, as nobody, as one guest on another's things, as staff, and as the owner."""

import json
import os
import re
import subprocess
import sys
import uuid

import httpx
import pytest

from tests.support.deployment import KEY, turn

pytestmark = pytest.mark.integration

PAGES = ("/chat", "/owner", "/staff", "/owner/static/main.js", "/staff/static/main.js")
OPEN_TO_ALL = {
    *(f"GET {path}" for path in ("/", "/ok", "/live", "/ready", "/health", "/guests/assistants")),
    *(f"GET {path}" for path in PAGES),
    "POST /guests/token",
}
ABOUT_NO_ONE_ELSE = {"POST /threads", "POST /threads/search"}

# The development server's OpenAPI document leaves routes out, so they are read from its app.
LIST_ROUTES = """
import json, langgraph_api.server as server
def walk(routes):
    for route in routes:
        if hasattr(route, "routes"):
            yield from walk(route.routes)
        else:
            yield from (f"{method} {route.path}" for method in getattr(route, "methods", None) or ["GET"])
print(json.dumps(list(walk(server.app.routes))))
"""
IN_MEMORY = {
    "LANGGRAPH_RUNTIME_EDITION": "inmem",
    "MIGRATIONS_PATH": "__inmem",
    "DATABASE_URI": ":memory:",
    "REDIS_URI": "fake",
}


@pytest.fixture(scope="module")
def routes(locked, tmp_path_factory):
    paths = locked.http(KEY).get("/openapi.json").json()["paths"]
    found = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    found |= {f"GET {path}" for path in (*PAGES, "/openapi.json", "/ok", "/a-route-of-a-later-release", "/owner/a.js")}
    found |= {f"POST /chat/{name}" for name in ("table", "welcome", "tickets", "feedback")}
    if locked.engine == "dev":
        env, folder = {**os.environ, **IN_MEMORY}, tmp_path_factory.mktemp("routes")
        listed = subprocess.run([sys.executable, "-c", LIST_ROUTES], env=env, cwd=folder, capture_output=True)
        found |= set(json.loads(listed.stdout.splitlines()[-1]))
        assert {"POST /internal/truncate", "GET /internal/debug/thread/{thread_id}", "POST /deploy"} <= found
    assert {"PUT /store/items", "POST /threads/{thread_id}/state", "DELETE /guests/{guest_id}"} <= found
    assert {"GET /owner/orders", "POST /staff/restaurants/{restaurant}/dishes"} <= found
    return sorted((route for route in found if not route.startswith("HEAD")), key=lambda r: ("truncate" in r, r))


@pytest.fixture
def things(locked):
    """The ids of guest B's things."""
    guest = f"b-{uuid.uuid4()}"
    token = locked.token(guest)
    thread = locked.new_thread(token)
    locked.say(token, thread, "I'm allergic to peanuts")
    run, state = locked.sdk().runs.list(thread)[0], locked.sdk().threads.get_state(thread)
    return {
        "guest_id": guest,
        "thread_id": thread,
        "run_id": run["run_id"],
        "assistant_id": run["assistant_id"],
        "checkpoint_id": state["checkpoint"]["checkpoint_id"],
    }


def walk(client, routes, ids, **headers):
    """Each route's status, and whether the gate was what refused."""
    outcome = {}
    for route in routes:
        method, template = route.split()
        path = re.sub(r"{(\w+)[^}]*}", lambda name: ids.get(name[1], str(uuid.uuid4())), template)
        body = turn() if re.fullmatch(r"POST /threads/.*/runs(/wait|/stream)?", route) else {}
        if path == "/chat/table":
            body = {"assistant_id": "waiter", "thread_id": ids.get("thread_id")}
        if path == "/chat/feedback":
            body = {"thread_id": ids.get("thread_id", str(uuid.uuid4())), "message_id": "a", "rating": "up"}
        if path in ("/chat/welcome", "/chat/tickets"):
            body = {"assistant_id": "react_agent"}  # Not public.
        # This route uploads the project. With such an origin the engine declines to, even for the owner.
        origin = {"Origin": "https://example.invalid"} if path.startswith("/deploy") else {}
        with client.stream(method, path, json=None if method == "GET" else body, headers=headers | origin) as answer:
            by_gate = answer.is_client_error and b'{"code":' in answer.read()[:8]
            outcome[route] = answer.status_code, by_gate
    return outcome


def untouched(locked, things):
    values = locked.sdk().threads.get_state(things["thread_id"])["values"]
    return len(locked.sdk().runs.list(things["thread_id"])) == 1 and "peanuts" in str(values["messages"])


@pytest.mark.parametrize("headers", [{}, {"x-api-key": KEY[:-1]}, {"x-auth-scheme": "langsmith"}])
def test_nobody_gets_past_the_health_checks_and_the_pages(locked, routes, things, headers):
    outcome = walk(locked.http(), routes, things, **headers)
    assert {route for route, result in outcome.items() if result != (401, True)} <= OPEN_TO_ALL
    assert untouched(locked, things)


def test_a_guest_reaches_nothing_of_another_guests(locked, routes, things):
    token = locked.token()
    outcome = walk(locked.http(token), routes, things)
    reached = {route for route, result in outcome.items() if result not in ((403, True), (404, True))}
    assert reached - OPEN_TO_ALL == ABOUT_NO_ONE_ELSE
    assert things["thread_id"] not in locked.http(token).post("/threads/search", json={"limit": 100}).text
    assert untouched(locked, things)


def test_a_staff_token_reaches_its_own_restaurants_screen_and_nothing_else(locked, routes, things):
    own, other = uuid.uuid4().hex, uuid.uuid4().hex
    staff = locked.http(locked.http(KEY).post(f"/owner/restaurants/{own}/staff-token", json={}).json()["token"])

    def reached(restaurant):
        outcome = walk(staff, routes, {**things, "restaurant": restaurant, "ticket_id": "a"})
        return {route for route, result in outcome.items() if result != (403, True)} - OPEN_TO_ALL

    assert reached(own) == {route for route in routes if " /staff/restaurants/" in route}
    assert reached(other) == set()
    assert untouched(locked, things)


def test_the_owner_reads_all_of_a_guests_things(locked, routes, things):
    reads = [route for route in routes if re.fullmatch(r"GET /threads/{thread_id}(/runs.*|/state.*|/history)?", route)]
    outcome = walk(locked.http(KEY), reads, things)
    assert len(outcome) >= 7 and set(outcome.values()) == {(200, False)}
    assert things["thread_id"] in [thread["thread_id"] for thread in locked.sdk().threads.search(limit=100)]


def test_no_route_refuses_the_owner(locked, routes):
    outcome = walk(locked.http(KEY), routes, {})
    refused = {route for route, (status, _) in outcome.items() if status in (401, 403)}
    assert {route for route in refused if outcome[route][1] or "/deploy" not in route} == set()


def test_a_websocket_needs_the_key_too(locked, things):
    from websockets.exceptions import InvalidStatus
    from websockets.sync.client import connect

    url = httpx.URL(locked.urls[0]).copy_with(scheme="ws", path=f"/threads/{things['thread_id']}/stream/events")
    for headers in ({}, {"x-api-key": locked.token(things["guest_id"])}):
        with pytest.raises(InvalidStatus, match="403"):
            connect(str(url), additional_headers=headers, proxy=None)
