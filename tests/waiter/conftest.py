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


DINER = """Section,Dish,Description,Price,Allergens,Notes
Mains,Smash Burger,"Beef patty, pickles, onion",12.00,Wheat,"Add bacon $2, add shrimp $5"
Mains,Veggie Flatbread,Tomato and courgette,Small 9.00 / Large 13.50,Wheat,
Mains,Lamb Skewers,From the grill,4.25,none,Minimum 3
Mains,Crab Roll,On a soft bun,16.00,"Wheat, Crab",86'd today
Mains,Sunrise Bowl,Oats and berries,8.00,Gluten,Mon-Fri 7:00-11:00 only
Mains,Whole Fish,Ask your server,Market price,Fish,
Sides,Potato Wedges,,4.00,none,Shared fryer
Desserts,Walnut Tart,,6.00,"Wheat, Tree nuts",
Drinks,Pale Ale,,5.50,Gluten,
Drinks,Fizzy Drink,"Cola, lemonade",3.00,none,
,,,,,
"* Our beef comes from Hill Farm in Vermont.",,,,,
"""
DINER_OPTIONS = """currency = "USD"
timezone = "America/New_York"

[facts]
wifi = "diner-guest / pickles99"
"화장실" = "지하 1층, 비밀번호 7070"
dress_code = "Shirts and shoes, please; no swimwear"
"""


@pytest.fixture
def diner(menu_file, monkeypatch):
    """With sizes, add-ons, a minimum, notes and facts."""
    folder = menu_file(DINER).parent
    (folder / "menu.toml").write_text(DINER_OPTIONS, encoding="utf-8")
    monkeypatch.setenv("HANSANG_MENU", str(folder))
    return folder
