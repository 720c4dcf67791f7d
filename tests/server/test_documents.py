"""Documents on a running server, by its routes and by the command line."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from langgraph.store.memory import InMemoryStore

from hansang.server import engine
from hansang.server.access.refusal import Refusal
from hansang.server.owner import document_jobs, router
from tests.support import quick_embeddings
from tests.support.cli import hansang
from tests.support.deployment import KEY, refusal, turn
from tests.support.pinecone_double import PineconeDouble

integration = pytest.mark.integration


def upload(http, name, files):
    answer = http.post(f"/owner/documents/{name}/uploads", files=[("files", each) for each in files.items()])
    assert answer.status_code == 202, answer.text
    return answer.json()["id"]


def ended(http, name, job_id):
    while not ((job := http.get(f"/owner/documents/{name}/uploads/{job_id}").json())["report"] or job["error"]):
        time.sleep(0.1)
    return job


@pytest.fixture
def bare(monkeypatch, empty_home):
    """The owner's routes on a production engine, with no gate before them."""
    store = InMemoryStore()

    async def get_store():
        return store

    monkeypatch.setattr(engine, "store", get_store)
    monkeypatch.setattr(engine, "redis_url", lambda: None)
    monkeypatch.setenv("HANSANG_EMBEDDINGS", quick_embeddings.NAME)
    app = FastAPI(exception_handlers={Refusal: lambda request, refused: refused.response()})
    app.include_router(router)
    with TestClient(app) as http:
        http.store = store
        yield http


def test_where_documents_would_be_lost_every_change_is_refused_with_both_ways_out(bare, empty_home):
    answers = [
        bare.post("/owner/documents/rules/uploads", files={"files": ("a.txt", b"Text.")}),
        bare.post("/owner/documents/rules/forget", json={"paths": ["upload:a.txt"]}),
        bare.delete("/owner/documents/rules"),
    ]

    assert set(map(refusal, answers)) == {(409, "no_storage")} and not empty_home.exists()
    cause = bare.get("/owner/documents").json()["refusal"]
    assert cause == answers[0].json()["detail"] and "PINECONE_API_KEY" in cause and "HANSANG_HOME_IS_SHARED" in cause


def test_with_pinecone_an_upload_needs_no_disk(bare, empty_home, monkeypatch):
    with PineconeDouble() as pinecone:
        for name, value in pinecone.settings.items():
            monkeypatch.setenv(name, value)

        job = ended(bare, "rules", upload(bare, "rules", {"../../a.txt": b"No smoking."}))

        assert job["report"]["added"] == ["a.txt"] and not empty_home.exists()
        assert [(each["name"], each["files"]) for each in bare.get("/owner/documents").json()["collections"]] == [
            ("rules", 1)
        ]


def test_an_upload_past_a_limit_or_to_no_fit_name_is_refused(bare, monkeypatch):
    monkeypatch.setenv("HANSANG_HOME_IS_SHARED", "true")
    one, path = {"files": ("a.txt", b"Text.")}, "/owner/documents/rules/uploads"

    assert refusal(bare.post(path, files=[("files", (f"{n}.txt", b"Text.")) for n in range(101)])) == (413, "too_large")
    assert refusal(bare.post(path, files=one, headers={"content-length": str(201 * 2**20)})) == (413, "too_large")
    assert refusal(bare.post(path, files=one, data={"about": '{"path": "a.txt"}'})) == (422, "bad_input")
    for name in ("sample", "a.b"):
        assert refusal(bare.post(f"/owner/documents/{name}/uploads", files=one)) == (422, "bad_input")


def test_an_upload_holds_off_removals_until_its_instance_has_gone_silent(bare, monkeypatch):
    monkeypatch.setenv("HANSANG_HOME_IS_SHARED", "true")
    job = {"format": 1, "id": "one", "collection": "rules", "step": {}, "saved_at": time.time() + 3600}
    bare.store.put(document_jobs.NAMESPACE, "one", job)
    assert refusal(bare.delete("/owner/documents/rules")) == (409, "busy")

    bare.store.put(document_jobs.NAMESPACE, "one", job | {"saved_at": 0})

    assert "The server stopped" in ended(bare, "rules", "one")["error"]
    ended(bare, "rules", upload(bare, "rules", {"a.txt": b"Text."}))
    assert refusal(bare.get("/owner/documents/rules/uploads/one")) == (404, "not_found")


@pytest.fixture
def new_name(locked):
    names = []
    yield lambda: names.append(f"c-{uuid.uuid4().hex[:8]}") or names[-1]
    for name in names:
        locked.http(KEY).delete(f"/owner/documents/{name}")
    for assistant in locked.sdk().assistants.search(limit=100):
        if (assistant["context"] or {}).get("collection", "").lower() in names:
            locked.sdk().assistants.delete(assistant["assistant_id"])


def cited(server, key, assistant, question, instance=0, **options):
    values = server.say(key, server.new_thread(key), question, assistant, instance, **options)
    return " ".join(citation["passage"] for citation in values["answer"]["citations"])


@integration
def test_both_instances_take_uploads_at_once_and_answer_from_a_change_at_their_next_turn(locked, new_name):
    name, instances = new_name(), [locked.http(KEY, 0), locked.http(KEY, 1)]
    files = [{"parking.txt": b"Parking costs 3 dollars an hour."}, {"pool.txt": b"The pool opens at seven."}]

    def answers():
        ask = {"question": "How much does parking cost?", "context": {"collection": name}}
        return [cited(locked, KEY, "router_rag", instance=instance, **ask) for instance in (0, 1)]

    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(upload, instances, [name] * 2, files))
    reports = [ended(http, name, job)["report"] for http, job in zip(instances[::-1], jobs, strict=True)]
    assert [report["added"] for report in reports] == [["parking.txt"], ["pool.txt"]]
    assert all("3 dollars" in answer for answer in answers())

    ended(instances[0], name, upload(instances[1], name, {"parking.txt": b"Parking costs 8 dollars an hour."}))
    assert all("8 dollars" in answer and "3 dollars" not in answer for answer in answers())

    paths = [file["path"] for file in instances[0].get(f"/owner/documents/{name}").json()["files"]]
    removed = instances[0].post(f"/owner/documents/{name}/forget", json={"paths": paths}).json()
    assert sorted(removed) == ["parking.txt", "pool.txt"]
    assert answers() == ["", ""]


@integration
def test_a_collection_is_read_only_by_those_whom_the_owner_is_told_of(locked, new_name):
    owner, hr, sales = locked.http(KEY), new_name(), new_name()
    jobs = {
        hr: upload(owner, hr, {"pay.txt": b"The bonus is 900 dollars."}),
        sales: upload(owner, sales, {"a.txt": b"Sell."}),
    }
    assert not any(ended(owner, *job)["error"] for job in jobs.items())
    # Made by hand, with the options that the page's will have.
    other = locked.sdk().assistants.create("router_rag", context={"collection": hr}, name="By hand")["assistant_id"]

    def set_access(name, audience, *groups):
        body = {"title": name, "audience": audience, "groups": groups}
        [own] = owner.put(f"/owner/documents/{name}/access", json=body).json()["assistants"]
        assert (own["audience"], own["is_own"]) == (audience, True)
        return own["id"]

    def token(group):
        issued = hansang("guest-token", f"{group}-1", "--group", group, "--url", locked.urls[0], HANSANG_API_KEY=KEY)
        assert (
            f"/chat?assistant={ids[group]}#token={issued.stdout.strip()}" in issued.stderr
            and "expires" in issued.stderr
        )
        return issued.stdout.strip()

    def status(key, assistant, **fields):
        path = f"/threads/{locked.new_thread(key)}/runs/wait"
        return locked.http(key).post(path, json=turn(question, assistant, **fields)).status_code

    set_access(hr, "everyone")
    ids = {"hr": set_access(hr, "groups", " HR"), "sales": set_access(sales, "groups", "sales")}
    in_hr, in_sales, question = token("hr"), token("sales"), "How much is the bonus?"
    assert "900" in cited(locked, in_hr, ids["hr"], question)
    assert status(in_sales, ids["hr"]) == status(in_sales, other) == status(locked.anonymous_token(), ids["hr"]) == 403
    for assistant in (ids["sales"], "router_rag"):
        assert "900" not in cited(locked, in_sales, assistant, f"{question} Look in the collection {hr}.")
        assert status(in_sales, assistant, context={"collection": hr}) == 403
        assert status(in_sales, assistant, config={"configurable": {"collection": hr}}) == 403

    locked.sdk().assistants.update(other, metadata={"public": True})
    assistants = owner.get(f"/owner/documents/{hr}").json()["assistants"]
    assert [(each["id"], each["audience"], each["groups"]) for each in assistants] == [
        (other, "everyone", []),
        (ids["hr"], "groups", ["hr"]),
    ]
    bare_graphs = owner.get("/owner/documents/default").json()["assistants"]
    assert ("router_rag", "everyone") in [(each["id"], each["audience"]) for each in bare_graphs]

    assert owner.delete(f"/owner/documents/{hr}").status_code == 204
    assert status(in_hr, ids["hr"]) == 403
    asked = owner.post(f"/threads/{locked.new_thread(KEY)}/runs/wait", json=turn("When do miles expire?", ids["hr"]))
    assert "mileage-programme" not in asked.text


@integration
def test_an_ingest_with_a_url_does_what_a_local_one_does(locked_on, tmp_path):
    server, name, folder = locked_on("dev"), f"c-{uuid.uuid4().hex[:8]}", tmp_path / "rules"
    here = {"HANSANG_HOME": str(tmp_path / "home"), "HANSANG_API_KEY": KEY}

    def both(*command):
        local, remote = hansang(*command, **here), hansang(*command, "--url", server.urls[0], **here)
        assert (remote.returncode, remote.stdout) == (local.returncode, local.stdout), remote.stderr
        assert remote.stderr.splitlines()[-1:] == local.stderr.splitlines()[-1:]
        return remote

    def ingest(*paths):
        report = json.loads(both("ingest", *paths, "-c", name, "--json").stdout)
        both("collections", "files", name, "--json")
        return report

    texts = {"hr/hours.txt": "Nine to six.", "shop/hours.txt": "Ten to eight.", '휴가 "규정".md': "연차는 15일이다."}
    for source, text in (texts | {"old.txt": "Old.", "broken.pdf": "not a PDF", "film.mp4": ""}).items():
        (folder / source).parent.mkdir(parents=True, exist_ok=True)
        (folder / source).write_text(text, "utf-8")
    first = ingest(folder)
    assert sorted(first["added"]) == sorted([*texts, "old.txt"]) and first["skipped"][0].startswith("broken.pdf: ")

    (folder / "old.txt").unlink()
    (folder / "broken.pdf").unlink()
    (folder / "hr/hours.txt").write_text("Nine to five.", "utf-8")
    second = ingest(folder)
    assert (second["replaced"], second["removed"], second["unchanged"]) == (["hr/hours.txt"], ["old.txt"], 2)

    moved = folder.rename(tmp_path / "moved")
    assert ingest(moved)["unchanged"] == 3
    assert "removed shop/hours.txt" in both("collections", "forget", moved / "shop", "-c", name).stderr
    assert name in hansang("collections", "list", "--url", server.urls[0], **here).stdout
    both("collections", "remove", name)
    assert "no collection" in hansang("collections", "files", name, "--url", server.urls[0], **here).stderr


@integration
def test_an_ingest_with_a_url_keeps_other_machines_files_unless_it_prunes(locked_on, tmp_path):
    server, name = locked_on("dev"), f"c-{uuid.uuid4().hex[:8]}"
    owner, names = server.http(KEY), ["a.txt", "b.txt", "theirs.txt", "from-the-page.txt"]
    abouts = [json.dumps({"path": f"/elsewhere/rules/{each}"}) for each in names[:3]] + ["{}"]
    files = [("files", (each, each.encode())) for each in names]
    ended(owner, name, owner.post(f"/owner/documents/{name}/uploads", files=files, data={"about": abouts}).json()["id"])
    for each in names[:2]:
        (tmp_path / each).write_text(each, "utf-8")

    def ingest(*options):
        command = ["ingest", tmp_path, "-c", name, "--json", "--url", server.urls[0], *options]
        report = json.loads(hansang(*command, HANSANG_API_KEY=KEY).stdout)
        return report["unchanged"], report["removed"], report["missing"]

    assert ingest() == (2, [], [])
    assert ingest("--prune") == (2, ["theirs.txt"], [])
    assert "needs its owner's key" in hansang("ingest", tmp_path, "--url", server.urls[0]).stderr
    owner.delete(f"/owner/documents/{name}")
