import uuid

import pytest
from playwright.async_api import expect

from hansang.server.owner.documents import WOULD_BE_LOST
from tests.support.browser import DESKTOP, PHONE
from tests.support.deployment import KEY

pytestmark = pytest.mark.integration


@pytest.fixture
def name(locked):
    name = f"인사-{uuid.uuid4().hex[:8]}"
    yield name
    for assistant in locked.http(KEY).get(f"/owner/documents/{name}").json()["assistants"]:
        locked.sdk().assistants.delete(assistant["id"])
    locked.http(KEY).delete(f"/owner/documents/{name}")


async def choose(owner, label, files):
    async with owner.page.expect_file_chooser() as chooser:
        await owner.button(label).click()
    await (await chooser.value).set_files(files)


def file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


async def test_an_owner_goes_from_a_folder_to_a_members_answer(sign_in, visit, locked, url, name, tmp_path):
    texts = {
        "pay/bonus.txt": "The bonus is 900 dollars.",
        "<b>.txt": "Bold.",
        "broken.pdf": "?",
        "a.mp4": "",
        ".hidden": "",
    }
    for source, text in texts.items():
        (tmp_path / source).parent.mkdir(exist_ok=True)
        (tmp_path / source).write_text(text, "utf-8")
    # The tab opens on another test's collection, if there is one.
    empty = locked.http(KEY).get("/owner/documents").json() | {"collections": []}
    owner = await sign_in("documents", DESKTOP, overview=empty)
    page, rows, report = owner.page, owner.page.locator(".held li"), owner.page.locator(".upload")
    await expect(page.locator(".documents")).to_contain_text("also open through router_rag")

    await owner.button("New collection").click()
    await page.get_by_label("Name of the new collection").fill(f" {name.replace('-', ' ').upper()}")
    await owner.button("Create").click()
    await expect(page.locator(".documents")).to_contain_text("Only you can read")
    await choose(owner, "Add a folder", tmp_path)
    await expect(page.get_by_role("progressbar")).to_be_visible()
    await expect(report).to_contain_text("Added: 2", timeout=120_000)
    await expect(report.locator("li")).to_contain_text(["broken.pdf: it is corrupt", "a.mp4: this kind of file"])
    await expect(rows).to_contain_text(["<b>.txt", "pay/bonus.txt"])

    await choose(owner, "Replace: pay/bonus.txt", file("bonus-2.md", "The bonus is 950 dollars."))
    await page.locator("#language").click()
    await expect(report).to_contain_text("1개 교체", timeout=120_000)
    await expect(rows).to_contain_text(["<b>.txt", "pay/bonus-2.md"])
    await page.locator("#language").click()

    await page.get_by_label("Only these groups").check()
    await page.get_by_label("Groups, with commas between").fill("HR, board,")
    await owner.button("Save").click()
    await expect(page.locator(".documents")).to_contain_text("can read these files: hr, board.")
    await page.get_by_label("Member's ID").fill("kim")
    await owner.button("Make a link").click()
    await expect(page.locator(".links")).to_contain_text("It expires on")
    await owner.check_screen()
    await page.set_viewport_size(PHONE["viewport"])
    await page.emulate_media(color_scheme="dark")
    await owner.check_screen()

    member = await visit((await page.locator(".links a").get_attribute("href")).removeprefix(f"{url}/chat"))
    await expect(await member.ask("How much is the bonus?")).to_contain_text("950 dollars")

    await page.get_by_label("Everyone").check()
    await owner.button("Save").click()
    await expect(page.locator(".documents")).to_contain_text("Anyone who opens the chat page")
    await owner.button("Remove: <b>.txt").click()
    await owner.scan()
    await owner.button("Remove").click()
    await expect(rows).to_have_count(1)
    await owner.button("Remove the collection").click()
    await owner.button("Remove").click()
    await expect(page.locator("#notice")).to_contain_text(f"Removed {name}")


async def test_where_documents_would_be_lost_the_page_says_so_in_place_of_the_picker(sign_in, locked):
    overview = locked.http(KEY).get("/owner/documents").json() | {"refusal": WOULD_BE_LOST}

    owner = await sign_in("documents", locale="ko-KR", overview=overview)

    await expect(owner.page.locator(".documents li")).to_contain_text(["PINECONE_API_KEY", "HANSANG_HOME_IS_SHARED"])
    await expect(owner.button("파일 올리기")).to_have_count(0)
    await owner.check_screen()
