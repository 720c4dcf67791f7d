"""Reading an upload with a model. The routes that need a store are in test_menus.py."""

import httpx
import pytest
from fastapi import FastAPI, Request

from hansang.menu.model import Menu
from hansang.server.owner.menu_drafts import uploaded
from tests.support.menu_files import summary

CARD = "<p>Leek Soup $6.50</p><p>Lentil Soup $5.75</p><p>All dishes may contain sesame.</p>"


@pytest.fixture
def read():
    app = FastAPI()

    @app.post("/")
    async def route(request: Request, with_model: bool):
        return await uploaded(request, None, with_model=with_model)

    async def read(name, text, with_model=True):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            answer = await client.post("/", params={"with_model": with_model}, files={"files": (name, text.encode())})
        return Menu.model_validate(answer.json()["menu"]), answer.json()["is_imported"]

    return read


def transcript(**prices):
    blank = {key: [] for key in ("other_names", "contains", "may_contain", "diets", "notes", "unsure")}
    blank |= {"section": "", "description": "", "sold_out": False}
    dishes = [{"name": f"{name} Soup", "prices": [{"size": "", "amount": prices[name]}], **blank} for name in prices]
    return {"currency": "$", "dishes": dishes, "notes": []}


async def test_models_reading_is_checked_and_takes_the_menus_warnings(read, model):
    model.will(transcript(Leek="6.50", Lentil="9.99"))
    menu, is_imported = await read("card.html", CARD)
    assert (summary(menu), is_imported) == ("Leek Soup = 6.50 [sesame?]\nLentil Soup [sesame?]", True)
    assert "the model read 9.99" in dict(menu.dishes[1].details)["Check"]


async def test_model_gets_neither_a_clear_sheet_nor_a_file_that_the_owner_keeps_from_it(read, model):
    assert (await read("menu.csv", "Dish,Price\nLeek Soup,6.50"))[1] is False
    assert len((await read("card.html", CARD, with_model=False))[0].dishes) == 2
    assert model.requests == []


async def test_model_gets_a_sheet_whose_layout_is_in_doubt(read, model):
    model.will(transcript(Leek="6.50", Lentil="5.75"))
    assert (await read("list.csv", "Leek Soup,6.50\nLentil Soup,5.75"))[1] is True
