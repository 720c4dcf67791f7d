"""The route that names a collection's files, which only those who may talk to its assistant may see."""

import uuid

import pytest

from tests.support.cli import hansang
from tests.support.deployment import KEY, refusal

pytestmark = pytest.mark.integration

FILES = {
    "boat-hire.md": "# Boat hire\n\n## Life jackets\n\nEveryone aboard wears a life jacket until the boat is moored.\n",
    "선착장_안내.md": "# 선착장 안내\n\n## 주차 요금\n\n선착장 주차 요금은 한 시간에 2,000원입니다.\n",
}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marina")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    assert hansang("ingest", folder, "--collection", "marina").returncode == 0
    return "marina"


@pytest.fixture
def assistant(locked, collection):
    assistants, made = locked.sdk().assistants, []

    def assistant(public=True, **context):
        options = {"context": {"collection": collection, **context}, "metadata": {"public": public}}
        made.append(assistants.create("agentic_rag", **options)["assistant_id"])
        return made[-1]

    yield assistant
    for each in made:
        assistants.delete(each)


def welcome(server, key, assistant_id, **fields):
    return server.http(key).post("/chat/welcome", json={"assistant_id": assistant_id, **fields})


@pytest.mark.parametrize(("language", "heading"), [("en", "Life jackets"), ("ko", "주차 요금")])
def test_a_guest_gets_the_files_and_questions_in_their_language(locked, assistant, language, heading):
    answer = welcome(locked, locked.token(), assistant(), language=language).raise_for_status()
    told = answer.json()
    assert "Boat hire" in told["coverage"] and "선착장 안내" in told["coverage"]
    assert [heading in example for example in told["examples"]] == [True]
    assert answer.headers["Cache-Control"] == "no-store"


def test_an_assistant_that_is_kept_to_some_files_names_no_other(locked, assistant):
    told = welcome(locked, locked.token(), assistant(files=["boat-hire.md"]), language="ko").text
    assert "Boat hire" in told and "선착장" not in told and "주차" not in told


def test_only_the_owner_sees_a_private_assistants_files(locked, assistant):
    private = assistant(public=False)
    for assistant_id in (private, "react_agent", str(uuid.uuid4())):
        assert refusal(welcome(locked, locked.token(), assistant_id)) == (403, "not_public")
    assert "Boat hire" in welcome(locked, KEY, private).text


def test_it_takes_a_token_and_no_choice_of_collection(locked, collection):
    assert refusal(welcome(locked, None, "router_rag")) == (401, "no_credentials")
    assert refusal(welcome(locked, locked.token(), "router_rag", collection=collection)) == (403, "forbidden")


@pytest.mark.parametrize("assistant_id", ["waiter", "nobody", str(uuid.UUID(int=1))])
def test_only_a_document_assistant_has_one(locked, assistant_id):
    assert refusal(welcome(locked, KEY, assistant_id)) == (404, "not_found")


def test_a_broken_collection_is_not_explained_to_a_guest(locked, assistant):
    answer = welcome(locked, locked.token(), assistant(collection="sunk"))
    assert refusal(answer) == (503, "unavailable") and "sunk" not in answer.text


def test_it_is_limited_by_the_minute_and_takes_no_turn(locked, assistant):
    token, public = locked.token(), assistant()
    guest = locked.http(token)
    answers = [guest.post("/chat/welcome", json={"assistant_id": public}) for _ in range(21)]
    assert [answer.status_code for answer in answers] == [200] * 20 + [429]
    assert locked.say(token, locked.new_thread(token), "Hello")["answer"]
