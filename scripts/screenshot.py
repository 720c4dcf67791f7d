"""Draws docs/images/chat.png from the real page, with the samples and no key.

uv run python -m scripts.screenshot
"""

import asyncio
import io
import tempfile

from PIL import Image, ImageDraw, ImageOps
from playwright.async_api import Browser

from hansang.menu.published import DEFAULT_NAME
from tests.support.browser import PHONE, Chat, chromium
from tests.support.server import ROOT, dev_server

# Assistant, locale, colour scheme, messages, and whether to go on to the menu.
SCREENS = [
    ("waiter", "ko-KR", "light", [], False),
    ("waiter", "en-US", "light", ["I'm allergic to shrimp."], True),
    (
        "waiter",
        "en-US",
        "dark",
        ["I'm allergic to shrimp.", "Two Japchae and a Potato Pancake, please.", "Send the order."],
        False,
    ),
    ("router_rag", "en-US", "dark", ["반려동물 요금은 얼마인가요?", "When do miles expire?"], False),
]
SCALE = 1.5
CLEAR = 255
"""The palette's last entry."""
GAP, CORNER, BEZEL = 36, 42, 5
NO_KEYS = dict.fromkeys(
    ["OPENAI_API_KEY", "OPENAI_BASE_URL", "PINECONE_API_KEY", "HANSANG_API_KEY", "HANSANG_MENU"], ""
)


async def screen(
    browser: Browser, url: str, assistant: str, locale: str, scheme: str, messages: list[str], menu: bool
) -> bytes:
    options = {"locale": locale, "color_scheme": scheme, "device_scale_factor": SCALE, "reduced_motion": "reduce"}
    chat = Chat(await browser.new_page(**PHONE, **options))
    tables = await chat.page.request.post(f"{url}/owner/restaurants/{DEFAULT_NAME}/tables", data={"names": ["7"]})
    table = f"#table={(await tables.json())[0]['code']}" if assistant == "waiter" else ""
    await chat.page.goto(f"{url}/chat?assistant={assistant}{table}", wait_until="networkidle")
    for message in messages:
        await chat.ask(message)
    await chat.box.blur()
    if menu:
        await chat.open("menu")
        await chat.button("Add Potato Pancake").click()
        await chat.settled()
        await chat.page.locator("#pane").evaluate("pane => pane.scrollTop = 0")
    return await chat.page.screenshot()


def side_by_side(pictures: list[bytes]) -> Image.Image:
    """On a clear ground, which suits a light README and a dark one."""
    screens = [Image.open(io.BytesIO(picture)) for picture in pictures]
    width, height = screens[0].size
    sheet = Image.new("RGBA", ((width + 2 * BEZEL + GAP) * len(screens) - GAP, height + 2 * BEZEL))
    corners = Image.new("L", (width, height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, width - 1, height - 1), CORNER, fill=255)
    for number, image in enumerate(screens):
        left = number * (width + 2 * BEZEL + GAP)
        frame = (left, 0, left + width + 2 * BEZEL - 1, sheet.height - 1)
        ImageDraw.Draw(sheet).rounded_rectangle(frame, CORNER + BEZEL, fill="#4a3d33")
        sheet.paste(image, (left + BEZEL, BEZEL), corners)
    return sheet


async def screens(url: str) -> list[bytes]:
    async with chromium() as browser:
        return [await screen(browser, url, *wanted) for wanted in SCREENS]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, dev_server(HANSANG_HOME=home, **NO_KEYS) as url:
        picture = side_by_side(asyncio.run(screens(url)))
    path = ROOT / "docs/images/chat.png"
    path.parent.mkdir(exist_ok=True)
    # A palette keeps it small. Pillow's quantizer for clear pictures merges the pale colours.
    small = picture.convert("RGB").quantize(CLEAR, Image.Quantize.MAXCOVERAGE, kmeans=1)
    small.putpalette([*small.getpalette(), 255, 255, 255])
    small.paste(CLEAR, mask=ImageOps.invert(picture.getchannel("A")))
    small.save(path, optimize=True, transparency=CLEAR)
    print(f"{path}: {path.stat().st_size // 1000} KB")
