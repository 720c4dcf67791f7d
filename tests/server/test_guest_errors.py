"""The cause of a failed turn is for the owner."""

import json

import pytest

from tests.support.deployment import KEY, turn

pytestmark = pytest.mark.integration

CAUSE = "hansang ingest PATH"


def everything_about(client, thread):
    base = f"/threads/{thread}"
    run = client.get(f"{base}/runs").json()[0]["run_id"]
    reads = [client.get(base + path) for path in ("", "/state", "/runs", f"/runs/{run}", f"/runs/{run}/join")]
    reads += [client.get(f"{base}/runs/{run}/stream", headers={"Last-Event-ID": "0"})]
    reads += [client.post(f"{base}/history", json={}), client.post("/threads/search", json={})]
    assert all(read.is_success for read in reads)
    return "\n".join(read.text for read in reads)


@pytest.mark.parametrize(("question", "sentence"), [("Are pets OK?", "wrong"), ("환불 되나요?", "문제가 생겨")])
def test_a_guest_gets_a_plain_sentence_in_their_language_and_the_owner_the_cause(locked, question, sentence):
    broken = locked.sdk().assistants.create(
        "router_rag", context={"collection": "gone"}, metadata={"public": True}, if_exists="do_nothing"
    )
    token = locked.token()
    thread, guest = locked.new_thread(token), locked.http(token)
    body = turn(question, broken["assistant_id"], stream_resumable=True)

    streamed = guest.post(f"/threads/{thread}/runs/stream", json=body).text
    waited = guest.post(f"/threads/{thread}/runs/wait", json=body).json()

    assert sentence in json.loads(streamed.partition("event: error")[2].split("data:")[1].splitlines()[0])["message"]
    assert sentence in waited["__error__"]["message"]
    assert CAUSE not in streamed + everything_about(guest, thread)
    assert CAUSE in everything_about(locked.http(KEY), thread) and CAUSE in locked.log_text()
