import pytest


@pytest.fixture
def menu_file(tmp_path, monkeypatch):
    """Serve this CSV text as the restaurant's menu."""

    def save(text):
        path = tmp_path / "menu.csv"
        path.write_text(text, encoding="utf-8")
        monkeypatch.setenv("HANSANG_MENU", str(path))
        return path

    return save


@pytest.fixture
def curry_house(menu_file):
    """English only, with no allergen data."""
    return menu_file(
        """Category,Item,Price,Description
Starters,Vegetable Samosa,$4.10,Pastry filled with potato and peas
Starters,Won Ton Soup,$5.20,Clear broth with pork parcels
Mains,Butter Chicken,$13.10,Chicken in a tomato and cream sauce
Mains,Chicken Korma,$12.20,Mild curry with cashews
Mains,Lamb Korma,$14.20,Mild curry with cashews
Mains,Lamb Vindaloo,$14.70,Fiery curry from Goa
Mains,Rogan Josh,$15.30,Lamb slowly cooked with onion
Mains,Tandoori Chicken,$9.50 (Half) / $17.50 (Full),Roasted in the clay oven
Breads,Garlic Naan,$2.20,Flatbread with garlic
Drinks,Mango Lassi,$3.10,Yoghurt drink
"""
    )
