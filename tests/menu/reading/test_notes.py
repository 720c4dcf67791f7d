import random
from decimal import Decimal

import pytest

from hansang.errors import MenuError
from hansang.menu.add_ons import as_dish
from hansang.menu.allergens import conflicts, foods_of
from hansang.menu.guest import Guest
from hansang.menu.model import Dish, Price
from hansang.menu.reading import read_menu
from hansang.menu.reading.notes import with_parsed_notes
from tests.support.menu_files import menu_of, write_workbook


def noted(note, **prices):
    prices = prices or {"": 12 if note.isascii() else 9000}
    listed = tuple(Price(amount=Decimal(amount), label=label) for label, amount in prices.items())
    return with_parsed_notes(Dish(name="Dish", description=note, prices=listed), "")


def terms(dish):
    """ "bacon 2; min 2; 56 11:00-14:00", where 5 and 6 are Saturday and Sunday."""
    add_ons = [" ".join([a.name, *(f"{price.label}{price.amount}" for price in a.prices)]) for a in dish.add_ons]
    hours = [f"{''.join(map(str, p.days))} {p.start:%H:%M}-{p.end:%H:%M}" for p in dish.hours]
    return "; ".join([*add_ons, *[f"min {dish.minimum}"] * (dish.minimum > 1), *hours])


def terms_by_dish(menu):
    return {dish.name: terms(dish) for dish in menu.dishes}


def may_contain(dish):
    return {mark.allergen for mark in dish.marks if mark.level == "may_contain"}


def table(text):
    return [line.split(" => ") for line in text.strip().splitlines()]


READ = """
Add chicken $4, shrimp $6 or salmon $8 => chicken 4; shrimp 6; salmon 8
Add ham, egg or avocado $2 each => ham 2; egg 2; avocado 2
Add-ons: ham $2 / egg $1.50 => ham 2; egg 1.50
Add ham ($2) => ham 2
Add 2 eggs for $3 => 2 eggs 3
Add ham $2, half portion $7 => ham 2
Vegan cheese +$3 => Vegan cheese 3
+2 for avocado => avocado 2
extra shot 0,80 => shot 0.80
oat milk +50p => oat milk 0.50
Avocado $2 extra => Avocado 2
Sub sweet potato fries $2 => sweet potato fries 2
곱빼기(+1,000원) => 곱빼기 1000
곱빼기는 1,000원 추가 => 곱빼기 1000
치즈추가 2천원 => 치즈 2000
치즈 추가 1,000원 계란 추가 500 => 치즈 1000; 계란 500
두유로 변경 시 500원 추가 => 두유 500
공기밥 별도 1,000원 => 공기밥 1000
min. order of 2 => min 2
Two person minimum => min 2
3인분부터 주문 가능합니다 => min 3
Tue-Fri 11:30-2:30 only => 1234 11:30-14:30
11am - 3pm, Friday to Monday => 0456 11:00-15:00
Dinner only (after 6) => 0123456 18:00-04:00
Breakfast only, until 11:30 => 0123456 00:00-11:30
Mon-Fri after 5pm, weekends all day => 01234 17:00-04:00; 56 00:00-00:00
Daily 5-9pm except Sundays => 012345 17:00-21:00
Sat 7:00-10:00 => 5 07:00-10:00; 5 19:00-22:00
Rice and beans. Weekends only. => 56 00:00-00:00
월~금 11시 반부터 오후 2시까지 => 01234 11:30-14:00
밤 10시~새벽 2시 => 0123456 22:00-02:00
점심 11:00~14:00 (주말 제외) => 01234 11:00-14:00
공기밥 포함, 토·일만 판매 => 56 00:00-00:00
"""

DOUBTFUL = """
Add cheese $1/$2
Add cheese small $1, large $2
Add cheese $2-4
Add toppings from $2
Add truffle $5 (sold out)
Served with fries or salad (+$2)
Extra large $18
Delivery +$3
Burger + Fries 2
Burger + 2 sides
Happy hour $4 (4-6pm)
Half price on Tuesdays
Dinner only
Weekends and holidays only
Sunday roast with gravy
Serves 2-3
min 20 minutes
Minimum order $15
곱빼기 11,000
곱빼기 +2.0
1인 추가 10,000원
불고기 3인분 + 냉면 2
2인분 이상 주문 시 찌개 서비스
평일 11:00~14:00 1,000원 할인
매일 아침 만든 두부
계란 빼기 가능
"""


@pytest.mark.parametrize(("note", "expected"), table(READ))
def test_clear_note_is_read(note, expected):
    assert terms(noted(note)) == expected


@pytest.mark.parametrize("note", DOUBTFUL.strip().splitlines())
def test_doubtful_note_sets_nothing_and_stays_in_the_description(note):
    dish = noted(note)
    assert (terms(dish), dish.description) == ("", note)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("ADD olives (Small - Rs. 40, Large - Rs. 60)", 'olives Small (7")40 Large60'),
        ("Add olives Rs 60 (L) / Rs 40 (S)", 'olives Small (7")40 Large60'),
        ("Olives +40 small, +60 large", 'Olives Small (7")40 Large60'),
        ("Add olives Rs 40", "olives 40"),
        ("Add olives (Small Rs 40)", ""),
        ("Large +50", ""),
    ],
)
def test_add_on_by_size_has_a_price_for_each_of_the_dishs_own_labels(note, expected):
    assert terms(noted(note, **{'Small (7")': 150, "Large": 200})) == expected


def test_add_ons_are_found_among_other_notes_and_take_nothing_else_away():
    chance = random.Random(0)
    forms = ["Add {} ${}", "{} +${}", "+${1} for {0}", "add {} (${})", "{} ${} extra"]
    for _ in range(300):
        offered = {name: Decimal(chance.randrange(50, 900)) / 100 for name in chance.sample(["ham", "egg", "tofu"], 2)}
        kept = chance.sample(["Rice with peanuts", "Serves 2", "Minimum 2", "Slow-cooked for 6 hours"], 2)
        parts = [*kept, *(chance.choice(forms).format(name, f"{amount:.2f}") for name, amount in offered.items())]
        chance.shuffle(parts)
        dish = noted(chance.choice([", ", ". ", "; ", "\n"]).join(parts))
        assert {add_on.name: add_on.prices[0].amount for add_on in dish.add_ons} == offered, parts
        assert all(text in dish.description for text in kept)
        assert not any(name in dish.description for name in offered)


def test_any_mix_of_note_words_is_read_without_error_and_the_same_a_second_time():
    chance = random.Random(0)
    pieces = [*" ".join([READ.replace("=>", ""), DOUBTFUL]).split(), *"()[]+/,.~-:\n¤§", "99:99", "24:00", "1,2,3"]
    for _ in range(2000):
        note = "".join(
            piece + chance.choice(["", " ", " "]) for piece in chance.choices(pieces, k=chance.randint(1, 9))
        )
        dish = noted(note, **chance.choice([{"": 12}, {"": 9000}, {"S": 10, "L": 14}]))
        assert all(price.amount > 0 for add_on in dish.add_ons for price in add_on.prices), note
        assert dish.add_ons or dish.description == note
        assert with_parsed_notes(dish, "").minimum == dish.minimum, note


def test_add_on_has_its_own_allergens_and_neither_adds_to_nor_clears_the_dishs(tmp_path):
    text = """Dish,Price,Notes,Allergens
        Pizza,12,"Gluten-free base +$3, +$5 for shrimp, add house sauce $1",Gluten
        House Sauce,1,,Mustard"""
    pizza, _ = menu_of(tmp_path, text).dishes
    guest = Guest(allergies=("gluten", "shrimp", "mustard"))
    found = [[c.item for c in conflicts(dish, guest)] for dish in (pizza, *map(as_dish, pizza.add_ons))]
    assert found == [["gluten"], [], ["shrimp"], ["mustard"]]


def test_add_ons_are_read_from_price_cells_and_their_own_columns(tmp_path):
    text = """Dish,Price,Add-ons
        Salad,"$12, add chicken $3",
        Noodles,$10 (shrimp +$6),
        Porridge,$5,"Banana 1.50, honey 0.50"
        Toast,$4,Add jam €1"""
    menu = menu_of(tmp_path, text)
    assert list(terms_by_dish(menu).values()) == ["chicken 3", "shrimp 6", "Banana 1.50; honey 0.50", ""]
    assert [len(dish.prices) for dish in menu.dishes] == [1, 1, 1, 1]


def test_line_break_in_a_cell_separates_an_add_on_from_the_ingredients(tmp_path):
    [dish] = menu_of(tmp_path, 'Dish,Price,Description\nPizza,12,"Tomato, mozzarella\nham +$2"').dishes
    assert (dish.description, terms(dish)) == ("Tomato, mozzarella", "ham 2")


def test_minimum_may_be_in_the_name_and_is_met_by_a_portion_of_that_many(tmp_path):
    menu = menu_of(tmp_path, "메뉴,가격,비고\n갈비 (2인분 이상),15000,\n전골 2인분,30000,2인분 이상 주문")
    assert [dish.minimum for dish in menu.dishes] == [2, 1]


@pytest.mark.parametrize(
    ("note", "is_gone"),
    [
        *((note, True) for note in ["86'd today", "Leek and potato. Sold out today!", "재료 소진", "오늘 품절"]),
        *((note, False) for note in ["until sold out", "(Not available to go on Sundays, sorry) Leek", "품절 시 마감"]),
        *((note, False) for note in ["소진 시 마감", "Add crab $9 (sold out)"]),
    ],
)
def test_note_takes_a_dish_off_only_if_it_has_sold_out_already(tmp_path, note, is_gone):
    assert menu_of(tmp_path, f'Dish,Price,Notes\nSoup,5,"{note}"').dishes[0].sold_out is is_gone


def test_what_is_sold_separately_is_not_in_the_dish_but_what_comes_on_the_side_is(tmp_path):
    stew, rolls = menu_of(tmp_path, "메뉴,가격,비고\n감자탕,9000,공기밥 별도\n월남쌈,9000,땅콩소스 별도").dishes
    assert "rice" not in foods_of(stew)
    assert "peanut" in foods_of(rolls)


FRIED = """Dish,Price,Notes,Allergens
    Fries,4,{},none
    Calamari,9,,"Squid, Egg"
    Fried Rice,9,,Sesame
    Snack Box,12,Fries + Fried Rice,"""


@pytest.mark.parametrize(
    "note", ["Shared fryer", "Not GF due to shared fryer", "Fried in the same oil", "같은 튀김기 사용"]
)
def test_shared_fryer_carries_gluten_and_the_fried_dishes_allergens_even_into_a_set(tmp_path, note):
    fries, calamari, _, box = menu_of(tmp_path, FRIED.format(note)).dishes
    assert {"gluten", "wheat", "squid", "egg"} <= may_contain(fries) - {"sesame"} == may_contain(fries)
    assert "squid" in may_contain(box)
    assert (fries.description, may_contain(calamari)) == (note, set())


@pytest.mark.parametrize("note", ["Dedicated fryer", "Never cooked in a shared fryer", "같은 기름을 사용하지 않습니다"])
def test_fryer_of_its_own_carries_nothing(tmp_path, note):
    assert may_contain(menu_of(tmp_path, FRIED.format(note)).dishes[0]) == set()


@pytest.mark.parametrize(
    "text", [FRIED.format("") + "\n    We use a shared fryer,,,", FRIED.format("").replace("none", "Shared fryer")]
)
def test_shared_fryer_may_be_noted_in_a_footer_or_under_allergens(tmp_path, text):
    fries, _, rice, _ = menu_of(tmp_path, text).dishes
    assert ("squid" in may_contain(fries), may_contain(rice)) == (True, set())


def test_note_row_counts_for_the_section_that_it_names_or_is_in(tmp_path):
    text = """Dish,Price
        LUNCH (Mon-Fri 12:00-15:00),
        Soup,6
        Pie,8
        PIZZAS,
        Vegan cheese +$2,
        Marinara,10
        Funghi,11
        Add ham $1,
        Weekends only,
        Calzone,12
        GRILL,
        Steak,25
        Ribs,20
        * Minimum 2 portions,
        SALADS,
        Greens,7
        Pie,8
        Add chicken to any salad $4,
        Open Tue-Sun 12:00-22:00. Closed on Mondays.,"""
    assert terms_by_dish(menu_of(tmp_path, text)) == {
        "Soup": "01234 12:00-15:00",
        "Pie": "",
        "Marinara": "Vegan cheese 2",
        "Funghi": "Vegan cheese 2; ham 1",
        "Calzone": "56 00:00-00:00",
        "Steak": "min 2",
        "Ribs": "min 2",
        "Greens": "chicken 4",
    }


def test_korean_footer_counts_for_the_sections_and_dishes_that_it_names(tmp_path):
    text = """구분,메뉴,가격
        점심,백반,8000
        고기,목살,15000
        면,냉면,9000
        면,국수,7000
        ※ 고기류는 2인분 이상 주문 가능합니다,,
        ※ 점심 메뉴는 평일 11:00~14:00만 가능,,
        "※ 냉면 곱빼기 +1,000",,"""
    expected = {"백반": "01234 11:00-14:00", "목살": "min 2", "냉면": "곱빼기 1000", "국수": ""}
    assert terms_by_dish(menu_of(tmp_path, text)) == expected


def test_rows_for_guests_are_the_menus_notes_and_titles_and_bookkeeping_are_not(tmp_path):
    text = """Harbour Cafe Menu,
        Updated: 3 May by Ann,
        Dish,Price
        Toast,4
        Soup,6
        Total,10
        A 10% service charge is added,
        원산지,쌀 국내산
        ※ 물은 셀프,"""
    menu = menu_of(tmp_path, text)
    assert [dish.name for dish in menu.dishes] == ["Toast", "Soup"]
    assert menu.notes == ("A 10% service charge is added", "원산지 쌀 국내산", "물은 셀프")
    assert sum("skipped" in problem for problem in menu.problems) == 3


def test_typed_menu_has_notes_and_add_ons_too(tmp_path):
    text = """# Harbour Cafe

        ## Mains
        Burger ... $12
        Add bacon $2
        Noodles ... $10 (shrimp +$4)
        Stew ... $14 (weekends only)

        A 10% service charge is added to every bill."""
    menu = menu_of(tmp_path, menu_md=text)
    assert terms_by_dish(menu) == {"Burger": "bacon 2", "Noodles": "shrimp 4", "Stew": "56 00:00-00:00"}
    assert menu.notes == ("A 10% service charge is added to every bill.",)


def test_owners_other_sheets_are_never_shown_to_guests(tmp_path):
    sheets = {"Menu": [["Dish", "Price"], ["Toast", 4]], "Todo": [["Please raise all prices in June."]]}
    path = write_workbook(tmp_path / "menu.xlsx", **sheets, Notes=[["Prices include tax."]])
    assert read_menu([path]).notes == ("Prices include tax.",)


def test_owner_is_asked_for_a_time_zone_only_while_a_dish_needs_one(tmp_path):
    text = "Dish,Price,Notes\nRoast,15,Sundays only"
    assert "timezone" in menu_of(tmp_path, text).problems[0]
    assert menu_of(tmp_path, text, menu_toml='timezone = "Europe/London"').problems == ()


@pytest.mark.parametrize("name", ["Seoul", "KST", "EST", "Asia", "../etc", "+09:00"])
def test_unknown_time_zone_is_an_error_with_an_example(tmp_path, name):
    with pytest.raises(MenuError, match=r"menu\.toml, timezone: .* such as \"Asia/Seoul\""):
        menu_of(tmp_path, "Dish,Price\nTea,2", menu_toml=f'timezone = "{name}"')
