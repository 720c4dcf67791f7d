"""Publishing through the owner's routes and the `menu` commands."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hansang.menu import published
from tests.support.cli import hansang
from tests.support.deployment import KEY, refusal
from tests.support.published_menus import menu_name, put_menu, served_menu, state_of

pytestmark = pytest.mark.integration


@pytest.fixture
def name(locked):
    with menu_name(locked) as name:
        yield name


@pytest.fixture
def command(locked):
    return lambda *args: hansang("menu", *args, "--url", locked.urls[0], HANSANG_API_KEY=KEY)


def guest_sees(server, assistant):
    """The menu as the chat page gets it, or why not."""
    answer = server.http(server.anonymous_token(), instance=1).post("/chat/table", json={"assistant_id": assistant})
    return answer.text if answer.is_success else answer.json()["code"]


def test_commands_publish_list_roll_back_and_remove_and_open_nothing_unasked(locked, name, command, tmp_path):
    file, waiter = tmp_path / "menu.csv", published.assistant_id(name)
    file.write_text("Dish,Price,Allergens\nHouse Bowl,9,peanut\nTea,2,none", "utf-8")
    first = command("publish", file, "--name", name)
    assert (first.returncode, first.stdout) == (0, "") and "Published 2 dishes" in first.stderr
    assert f"--public: {locked.urls[0]}/chat?assistant={waiter}" in first.stderr
    assert guest_sees(locked, waiter) == "not_public"

    file.write_text("Dish,Price,Allergens\nHouse Bowl,10,none\nCola,2,none", "utf-8")
    told = command("publish", file, "--name", name, "--public", "--dry-run").stderr
    for line in ("This replaces edition", "House Bowl is no longer marked with: peanut", "9 -> 10", "Gone (1): Tea"):
        assert line in told
    assert len(state_of(locked, name)["editions"]) == 1 and guest_sees(locked, waiter) == "not_public"
    assert "open to all guests" in command("publish", file, "--name", name, "--public").stderr
    assert "Cola" in guest_sees(locked, waiter)
    assert f"{name}: Its link is open" in command("list").stdout

    assert "Gone (1): Cola" in command("rollback", "--name", name).stderr
    assert "Tea" in guest_sees(locked, waiter)
    assert "no earlier edition" in command("rollback", "--name", name).stderr
    assert command("remove", name).returncode == 0
    assert guest_sees(locked, waiter) == "not_public" and name not in command("list").stdout
    assert command("remove", name).returncode == 1
    [listed] = json.loads(command("list", "--name", name, "--json").stdout)
    assert command("rollback", "--name", name, "--to", listed["editions"][0]["id"][:8]).returncode == 0
    assert "Cola" in guest_sees(locked, waiter)


def test_what_the_owner_set_on_an_assistant_outlives_republishing_and_removal(locked, name):
    assistants, waiter = locked.sdk().assistants, published.assistant_id(name)
    put_menu(locked, name, "Tea", title="Porch", public=True)
    by_hand = assistants.create("waiter", context={"menu": name}, metadata={"public": True})["assistant_id"]
    put_menu(locked, name, "Tea", title="Veranda")
    assert assistants.get(waiter)["name"] == "Veranda"
    assistants.update(waiter, name="Canteen", metadata={"groups": ["staff"]})

    served = state_of(locked, name)["served"]["id"]
    locked.http(KEY).delete(f"/owner/menus/{name}", params={"replaces": served}).raise_for_status()
    assert guest_sees(locked, by_hand) == "not_public"
    assert put_menu(locked, name, "Cola", title="Terrace", public=True).json()["audience"] == "groups"
    after = assistants.get(waiter)
    assert (after["name"], after["metadata"]["groups"], after["context"]) == ("Canteen", ["staff"], {"menu": name})
    assert guest_sees(locked, waiter) == "not_public" and "Cola" in guest_sees(locked, by_hand)


def test_of_owners_who_replace_the_same_edition_at_once_one_succeeds(locked, name):
    base = put_menu(locked, name, "Tea").json()["served"]["id"]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda n: put_menu(locked, name, f"Tea {n}", replaces=base, instance=n % 2), range(4)))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert served_menu(locked, name).dishes[0].name == f"Tea {statuses.index(200)}"
    assert refusal(locked.http(KEY).delete(f"/owner/menus/{name}", params={"replaces": base})) == (409, "conflict")


def test_menu_of_an_earlier_release_is_listed_replaced_and_rolled_back_to(locked, name, command):
    for namespace, value in published.items_holding(
        {"format": 1, "edition": name, "menu": {"dishes": [{"name": "Pie"}]}}
    ):
        locked.sdk().store.put_item(namespace, name, value, index=False)
    assert f"{name}: It has no link yet" in command("list").stdout
    put_menu(locked, name, "Tea", public=True).raise_for_status()
    assert command("rollback", "--name", name).returncode == 0
    assert "Pie" in guest_sees(locked, published.assistant_id(name))


def test_upload_is_only_read_and_keeps_the_facts_unless_it_brings_its_own(locked, name):
    def read(**files):
        sent = [("files", (file.replace("_", "."), text.encode())) for file, text in files.items()]
        return locked.http(KEY).post(f"/owner/menus/{name}/read", files=sent).json()["menu"]

    put_menu(locked, name, "Tea", title="Porch")
    menu = read(prices_csv="Dish,Price\nBowl,9", allergens_csv="Dish,Allergens\nBowl,egg")
    assert (menu["facts"], menu["dishes"][0]["marks"][0]["allergen"]) == ({"name": {"en": "Porch"}}, "egg")
    menu = read(card_html="<p>Leek Soup $6.50</p><p>Lentil Soup $5.75</p>", menu_toml='[facts]\nname = "Yard"')
    assert (menu["facts"], len(menu["dishes"])) == ({"name": {"en": "Yard"}}, 2)
    assert served_menu(locked, name).dishes[0].name == "Tea"


@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("메뉴판.csv", b"nothing to eat"),
        ("empty.xlsx", b""),
        ("broken.pdf", b"%PDF-1.4 and no more"),
        ("broken.png", b"no picture"),
        ("program.exe", b"MZ"),
        ("menu.toml", b'currency = "EUR"'),
        ("~$menu.xlsx", b"a lock"),
    ],
)
def test_file_that_is_no_menu_is_refused_by_its_own_name_with_no_path_or_command(locked, file, data):
    answer = locked.http(KEY).post("/owner/menus/unused/read", files={"files": (file, data)})
    detail = answer.json()["detail"]
    assert refusal(answer) == (422, "bad_input") and detail.startswith(file)
    assert "hansang" not in detail and "docs/" not in detail


def test_what_cannot_be_served_is_refused(locked, name):
    answers = [
        put_menu(locked, name),
        put_menu(locked, name, "Nul\0"),
        put_menu(locked, name, {"name": "Tea", "prices": [{"amount": "NaN"}]}),
        put_menu(locked, name, "Tea", edition="also"),
        locked.http(KEY).put("/owner/menus/sample", json={"menu": {"dishes": [{"name": "Tea"}]}}),
        locked.http(KEY).post("/owner/menu-drafts/sheet", json={"menu": {"dishes": []}}),
    ]
    assert set(map(refusal, answers)) == {(422, "bad_input")} and "at least one dish" in answers[-1].text
    assert refusal(locked.http(KEY).put(f"/owner/menus/{name}", json={"edition": "gone"})) == (404, "not_found")
    assert state_of(locked, name)["link"] is None
