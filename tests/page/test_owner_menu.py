"""The Menu tab of the owner's page."""

import openpyxl
import pytest
from playwright.async_api import expect

from hansang.menu import published
from tests.support.browser import DESKTOP, PHONE
from tests.support.menu_files import summary
from tests.support.published_menus import menu_name, put_menu, served_menu, state_of

pytestmark = pytest.mark.integration

SHEET = """Section,Dish,Price,Description,Allergens
Bowls,House Bowl,$9,Add bacon $2,"peanut, may contain soy"
Bowls,Nigth Bowl,$12,,pnut
Drinks,Tea,$2,,none
"""


@pytest.fixture
def name(locked):
    with menu_name(locked) as name:
        yield name


@pytest.fixture
def owner(sign_in, name):
    """Signs in, and goes to the test's own restaurant."""

    async def owner(device, **options):
        screen = await sign_in("menu", device, **options)
        await screen.page.get_by_text("Add another restaurant").click()
        await screen.page.get_by_label("Short name").fill(name)
        await screen.page.keyboard.press("Enter")
        await expect(screen.page.get_by_role("heading", name=name)).to_be_visible()
        return screen

    return owner


async def upload(screen, name, text):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}
    await screen.page.locator("input[type=file]").set_input_files(file)


async def press(screen, name):
    """In the topmost dialog, if one is open."""
    await screen.page.get_by_role("button", name=name, exact=True).last.click()


async def save(screen):
    await press(screen, "Save")
    await expect(screen.page.locator("dialog")).to_have_count(0)


async def test_owner_uploads_corrects_and_publishes_on_a_phone(owner, locked, name):
    screen = await owner(PHONE)
    page, cards = screen.page, screen.page.locator(".menu-dishes > li")
    await upload(screen, "메뉴판.csv", "nothing to eat")
    await expect(page.locator("#notice")).to_contain_text("메뉴판.csv: found no dishes")
    await screen.check_screen()
    await upload(screen, "menu.csv", SHEET)
    await expect(cards.first).to_contain_text("Nigth Bowl")
    await expect(cards.first).to_contain_text("“pnut” is not a known allergen")
    await screen.check_screen()

    await press(screen, "Correct Nigth Bowl")
    await page.get_by_label("Name", exact=True).fill("Night Bowl")
    await page.get_by_label("Price", exact=True).fill("12,50")
    await press(screen, "Take off pnut")
    await page.get_by_label("Add an allergen").select_option("peanut")
    await page.get_by_label("peanut", exact=True).select_option("may_contain")
    await screen.check_screen()
    await save(screen)
    await press(screen, "Add a dish")
    await page.get_by_label("Name", exact=True).fill("Water")
    await page.get_by_label("Price", exact=True).fill("1")
    await page.get_by_label("Allergens that are not listed").select_option(label="None: checked for the EU's 14")
    await save(screen)
    await expect(cards.last).to_contain_text("Allergens: none")
    await press(screen, "Correct Tea")
    await press(screen, "Delete")
    await page.get_by_role("dialog", name="Delete Tea?").get_by_role("button", name="Delete").click()
    await expect(cards).to_have_count(3)
    await page.get_by_label("Restaurant, in English").fill("<b>Porch</b>")
    await page.get_by_label("Currency").select_option("CAD")

    await page.locator("#tabs a").nth(1).click()
    await press(screen, "한국어")
    await page.locator("#tabs a").first.click()
    await expect(page.get_by_label("가게 이름 (영어)")).to_have_value("<b>Porch</b>")
    await press(screen, "게시")
    await expect(page.get_by_role("dialog")).to_contain_text("공개 링크가 만들어져요")
    await screen.check_screen()
    await press(screen, "게시")
    link = page.locator("a.address")
    await expect(link).to_have_text(f"{locked.urls[0]}/chat?assistant={published.assistant_id(name)}")
    await screen.check_screen()

    menu = served_menu(locked, name)
    assert summary(menu).splitlines() == [
        "Bowls > House Bowl = 9 [peanut soy?]",
        "Bowls > Night Bowl = 12.50 [peanut?]",
        "Water = 1",
    ]
    assert (menu.currency, menu.dishes[0].add_ons[0].name, len(menu.dishes[2].covers)) == ("CAD", "bacon", 14)
    await page.goto(await link.inner_text())
    await expect(page.locator("#title")).to_have_text("<b>Porch</b>")


async def test_owner_is_told_of_lost_allergens_and_of_anothers_edition_and_rolls_back(owner, locked, name):
    marks = [{"allergen": "peanut", "level": "contains", "basis": "declared"}]
    dishes = [*(f"Plate {number}" for number in range(999)), {"name": "House Bowl", "marks": marks}]
    put_menu(locked, name, *dishes)
    screen = await owner(DESKTOP, color_scheme="dark")
    page, dialog = screen.page, screen.page.get_by_role("dialog")
    await press(screen, "Correct the menu")
    await expect(page.locator(".menu-dishes > li")).to_have_count(50)
    await page.get_by_label("Find a dish").fill("housebowl")
    await press(screen, "Correct House Bowl")
    await press(screen, "Take off peanut")
    await save(screen)

    put_menu(locked, name, *dishes, "From Another Tab")
    await press(screen, "Publish")
    for text in ("House Bowl: peanut", "changed elsewhere", "From Another Tab", "closed to guests"):
        await expect(dialog).to_contain_text(text)
    await screen.check_screen()
    await press(screen, "Publish")
    await dialog.get_by_label("Publish mine anyway").check()
    await press(screen, "Publish")
    await expect(screen.button("Roll back to this")).to_have_count(2)
    assert (served_menu(locked, name).dishes[-1].marks, state_of(locked, name)["audience"]) == ((), "nobody")

    await screen.button("Roll back to this").first.click()
    await dialog.get_by_role("button", name="Publish").click()
    await expect(page.get_by_text("Published", exact=False).first).to_contain_text("1,001 dishes")
    await press(screen, "Make the link public")
    await expect(page.locator("a.address")).to_be_visible()
    await press(screen, "Remove")
    await dialog.get_by_role("button", name="Remove").click()
    await expect(screen.button("Roll back to this")).to_have_count(3)
    await screen.check_screen()


async def test_imported_draft_is_published_only_once_it_has_been_compared(owner, locked, name, tmp_path):
    screen = await owner(DESKTOP)
    page, dialog = screen.page, screen.page.get_by_role("dialog")
    await upload(screen, "card.html", "<p>Leek Soup $6.50</p><p>Lentil Soup $5.75</p><p>Bean Soup $575</p>")
    await expect(page.locator(".menu-dishes > li").first).to_contain_text("far from the others")
    async with page.expect_download() as download:
        await press(screen, "Download as Excel")
    await (await download.value).save_as(tmp_path / "menu.xlsx")
    assert openpyxl.load_workbook(tmp_path / "menu.xlsx").active["B2"].value == "Leek Soup"
    await press(screen, "Publish")
    await dialog.get_by_role("button", name="Publish").click()
    await expect(dialog).to_contain_text("1 dish is still marked to check")
    assert state_of(locked, name)["served"] is None
    await dialog.get_by_label("I have compared").check()
    await press(screen, "Publish")
    await expect(page.locator("a.address")).to_be_visible()
    assert [dish.details for dish in served_menu(locked, name).dishes] == [(), (), ()]
