from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hansang import words
from hansang.menu.model import Dish, Menu
from hansang.menu.queries.catalog import catalog_of
from hansang.menu.queries.lookalikes import Lookalikes
from hansang.menu.queries.money import money_text, numbers_in
from hansang.menu.queries.vocabulary import vocabulary
from hansang.reasoning.waiter.replies.templates import with_particle
from hansang.reasoning.waiter.understanding.message import ParsedMessage


def catalog(*names):
    return catalog_of(Menu(dishes=tuple(Dish(name=name) for name in names)))


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("만오천원 이하", [15000]),
        ("1만 2천원", [12000]),
        ("1.5만원", [15000]),
        ("십이만 삼천오백 원", [123500]),
        ("3,95 or 12,000 or 15k", ["3.95", 12000, 15000]),
        ("만두 추천 원해요 천천히", []),
    ],
)
def test_amounts_are_parsed_as_people_say_them(text, amounts):
    assert [found.meanings[0] for found in numbers_in(text)] == list(map(Decimal, amounts))


@given(
    st.decimals(0, 999_999_999, places=2),
    st.sampled_from(["KRW", "USD", "CHF", "$", ""]),
    st.sampled_from(["ko", "en"]),
)
def test_a_written_price_is_parsed_to_the_same_amount(amount, currency, language):
    assert [found.meanings[0] for found in numbers_in(money_text(amount, currency, language))] == [amount]


@pytest.mark.parametrize(
    ("word", "meant"), [("빈달루", "vindaloo"), ("하이네켄", "heineken"), ("monster", "몬스터"), ("오늘", None)]
)
def test_a_word_is_known_by_its_sound_in_the_other_script(word, meant):
    known = Lookalikes({word: (word,) for word in ("vindaloo", "heineken", "몬스터", "onion")}, across_scripts=True)
    assert known.guess(word) == ((meant,) if meant else ())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("불고기 와퍼 주니어얼마", ["불고기와퍼주니어"]),
        ("bulgogi whopper", ["불고기와퍼"]),
        ("새우와퍼 있어요?", ["통새우와퍼"]),
        ("랍스터 와퍼 있어요?", []),
        ("주차는 어디에 해요", []),
        ("creme brulee", ["Crème Brûlée (2 pcs)"]),
    ],
)
def test_the_dish_meant_is_the_one_named_most_fully(text, named):
    menu = catalog("와퍼", "불고기와퍼", "불고기와퍼주니어", "통새우와퍼", "차", "Crème Brûlée (2 pcs)")
    assert [entry.key for mention in ParsedMessage(menu, text).mentions for entry in mention.entries] == named


def test_a_name_ends_with_what_the_dish_is():
    menu = catalog("Pizza Momo", "Crab Cake", "Carrot Cake", "Salmon with Mint Sauce", "Mint Sauce")
    assert [entry.course for entry in menu.entries] == ["main", "starter", "dessert", "main", "condiment"]
    assert "pizza" not in menu.by_kind


def test_a_menu_is_indexed_once():
    menu = Menu(dishes=(Dish(name="Tea"),))
    assert catalog_of(menu) is catalog_of(menu)


@pytest.mark.parametrize(
    "expected", ["불고기|는", "호떡|은", "콜라(L)|는", "Chicken|은", "Pizza|는", "Silog 3|은", "Silog 2|는", "Roll|은"]
)
def test_particles_follow_the_last_sound(expected):
    assert with_particle(expected.split("|")[0], "은") == expected.replace("|", "")


def test_every_reply_is_in_both_languages_and_none_calls_food_safe():
    replies = {name: reply for name, reply in words.load("waiter_replies").items() if name != "titles"}
    assert all(set(reply) >= {"en", "ko"} for reply in replies.values())
    assert not any("safe" in reply["en"].lower() or "안전" in reply["ko"] for reply in replies.values())


@pytest.mark.parametrize(("name", "term"), [("스파게티", "spaghetti"), ("파스타", "pasta"), ("prawns", "shrimp")])
def test_a_term_has_the_synonyms_of_its_own_group_in_the_food_files(name, term):
    assert vocabulary().terms_in(name) == [term]
