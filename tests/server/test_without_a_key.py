import httpx
import pytest
from starlette.testclient import TestClient

from hansang.server.app import app
from tests.support.deployment import deployment, refusal


def test_programs_on_this_machine_need_no_key(open_server):
    for key in (None, "lsv2_the_key_that_the_sdk_sends_unasked"):
        assert open_server.say(key, open_server.new_thread(key), "hello", context={"top_k": 3})["answer"]


def test_studio_the_chat_page_and_listed_sites_can_call_it(open_server):
    studios = [f"https://{region}smith.langchain.com" for region in ("", "eu.", "apac.", "aws.", "azure.")]
    for origin in (*studios, open_server.urls[0], "http://localhost:3000"):
        headers = {"Origin": origin, "x-auth-scheme": "langsmith"}
        assert (
            open_server.http()
            .options("/threads", headers={**headers, "Access-Control-Request-Method": "POST"})
            .is_success
        )
        answer = open_server.http().post("/assistants/search", json={}, headers=headers)
        assert len(answer.json()) == 5 and answer.headers["Access-Control-Allow-Origin"] in ("*", origin)


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "https://other.example"}, "other_site"),
        ({"Origin": "https://smith.langchain.com.other.example"}, "other_site"),
        ({"Origin": "http://localhost:3001"}, "other_site"),
        ({"Origin": "null"}, "other_site"),
        ({"Sec-Fetch-Site": "cross-site"}, "other_site"),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, "no_key"),
        ({"Host": "127.0.0.1.rebound.example"}, "no_key"),
        ({"X-Forwarded-For": "127.0.0.1"}, "no_key"),
        ({"Forwarded": "for=192.0.2.1"}, "no_key"),
    ],
)
def test_other_sites_and_proxies_cannot_call_it(open_server, headers, code):
    thread, client = open_server.new_thread(None), open_server.http()
    answers = [
        client.post("/internal/truncate", content="{}", headers={**headers, "Content-Type": "text/plain"}),
        client.get(f"/internal/debug/thread/{thread}", headers=headers),
        client.post("/guests/token", headers=headers),
        client.options("/threads", headers={**headers, "Access-Control-Request-Method": "POST"}),
    ]
    assert {refusal(answer) for answer in answers} == {(403, code)}
    assert client.get(f"/threads/{thread}").is_success


def test_a_guest_of_an_open_server_is_offered_the_chat_graphs_and_is_still_a_guest(open_server):
    offer = open_server.http().get("/guests/assistants").json()
    assert offer["open"]
    assert {each["id"] for each in offer["assistants"]} == {"waiter", "agentic_rag", "router_rag", "react_agent"}
    token = open_server.http().post("/guests/token").json()["token"]
    assert open_server.say(token, open_server.new_thread(token), "hello", "react_agent")["answer"]
    assert refusal(open_server.http(token).get(f"/threads/{open_server.new_thread(None)}")) == (404, "not_found")


@pytest.mark.parametrize(
    ("variant", "address", "status"),
    [
        ("local_dev", "http://127.0.0.1:2024", 200),
        ("local_dev", "http://[::1]:2024", 200),
        ("local_dev", "http://0.0.0.0:2024", 403),
        ("local_dev", "http://[::]:2024", 403),
        ("local_dev", "http://:2024", 403),
        ("local_dev", "https://a-tunnel.example", 403),
        ("cloud", "http://127.0.0.1:2024", 403),
        ("", "", 403),
    ],
)
def test_any_other_way_of_serving_refuses_even_a_local_caller(monkeypatch, variant, address, status):
    monkeypatch.setenv("LANGSMITH_LANGGRAPH_API_VARIANT", variant)
    monkeypatch.setenv("LANGGRAPH_API_URL", address)
    answer = TestClient(app, base_url="http://127.0.0.1:2024", client=("127.0.0.1", 5000)).get("/openapi.json")
    assert answer.status_code == status
    assert status == 200 or "HANSANG_API_KEY is set" in answer.json()["detail"]


@pytest.mark.integration
def test_aegra_without_a_key_refuses_and_says_why(shared_home):
    with deployment("aegra", instances=1, HANSANG_API_KEY="") as server:
        for path in ("/threads", "/guests/token"):
            assert refusal(httpx.post(server.urls[0] + path, json={})) == (403, "no_key")
        assert "until HANSANG_API_KEY is set" in server.log_text()
