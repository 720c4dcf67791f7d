"""Ways that guests put things, on small menus written for these tests."""

import pytest

from tests.support.waiter import chat, chips, offered


@pytest.fixture
def cafe(menu_file):
    return menu_file(
        """분류,메뉴,가격,칼로리,알레르기
커피,아메리카노,3200,10,
커피,카페라떼,3900,180,우유
커피,흑임자라떼,4800,260,우유
디저트,당근 케이크,6500,420,"밀, 달걀, 호두"
식사,연어 타르타르,14000,310,
식사,치즈 리조또,12000,640,우유
식사,토마토 수프,8000,150,토마토
"""
    )


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["난 종류 뭐 있어요?"], "Garlic Naan"),
        (["난 두 개 얼마예요?"], "$4.40"),
        (["제일 싼 커리가 뭐예요", "그거 3개 사면?"], "$36.60"),
        (["is the butter chicken gluten free?"], "We have the Butter Chicken"),
        (["does the korma have cashews?"], "contains cashew"),
        (["is there pork in the soup?"], "contains pork"),
        (["is one samosa and one lassi under $8?"], "$7.20"),
        (["cheapest starter?", "5 of those"], "$20.50"),
        (["what's the most expensive thing?"], "price:\n- Tandoori Chicken"),
        (["is everything halal?"], "no pork"),
        (["non veg under $10"], "Tandoori Chicken"),
        (["I'm lactose intolerant"], "check every dish for milk"),
        (["anything without gluten?"], "no allergen data on gluten"),
        (["2 samosas and a lassi, how much?", "not the lassi, a garlic naan"], "$10.40"),
    ],
)
async def test_a_curry_house_answers(curry_house, lines, words):
    answer = await chat(*lines)
    assert (answer["status"], words in answer["text"]) == ("answered", True), answer["text"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["카페라떼 칼로리 얼마예요?"], "180"),
        (["리조또에 치즈 들어가요?"], "치즈가 들어"),
        (["당근 케이크에 밀 들어가나요"], "밀이 들어"),
        (["제일 싼 음식이 뭐예요"], "알려 드릴게요.\n- 당근 케이크"),
        (["채식하는 친구랑 왔어요 다 같이 먹을 거 있나요"], "토마토 수프"),
        (["아이가 먹을만한 거 있을까요"], "리조또"),
        (["호두 알러지 있어요", "제가 무슨 알레르기 있다고 했죠?"], "알레르기: 호두"),
        (["1번 알레르기 있어요", "뭐 못 먹어요?"], "당근 케이크: 달걀"),
        (["우유 알러지요. 먹을수잇는거 잇나요"], "토마토 수프"),
    ],
)
async def test_a_cafe_answers(cafe, lines, words):
    answer = await chat(*lines)
    assert (answer["status"], words in answer["text"]) == ("answered", True), answer["text"]


async def test_a_budget_of_one_syllable_counts(cafe):
    assert offered(await chat("만원으로 식사 뭐 돼요?")) == ["토마토 수프"]


async def test_a_latte_may_be_a_cafe_latte(cafe):
    assert "카페라떼 × 2: 7,800원" in (await chat("라떼 두 잔 얼마예요"))["text"]


async def test_what_a_guest_avoids_is_not_looked_for(cafe):
    answer = await chat("임산부라 날것이랑 술은 피하고 싶어요. 추천해 주세요")
    assert answer["status"] == "answered"
    assert offered(answer) and "연어 타르타르" not in offered(answer)


async def test_a_corrected_allergy_is_confirmed_and_is_no_request(cafe):
    answer = await chat("토마토 알레르기 있어요", "아 잘못 말했어요 토마토 아니고 새우요")
    assert (chips(answer), answer["dishes"]) == ({"shrimp"}, [])
    assert "토마토를 뺐어요" in answer["text"]


async def test_those_suggested_outlast_a_question_on_another_dish(curry_house):
    answer = await chat("recommend some lamb", "how much is the lassi?", "the cheapest of those you suggested")
    assert offered(answer)[0] == "Lamb Korma"


@pytest.mark.parametrize(
    ("lines", "least"),
    [
        (["recommend something over $12", "anything else?"], 12),
        (["what do you have over 14 dollars?"], 14),
    ],
)
async def test_no_dish_is_below_the_lowest_price_asked_for(curry_house, lines, least):
    prices = [max(map(float, dish["prices"])) for dish in (await chat(*lines))["dishes"]]
    assert prices and min(prices) >= least


async def test_a_budget_in_won_is_not_off_topic(cafe):
    assert sorted(offered(await chat("what do you have under 4000 won?"))) == ["아메리카노", "카페라떼"]


async def test_more_of_the_cheapest_are_the_next_cheapest(curry_house):
    assert offered(await chat("what are the cheapest dishes?", "anything else?"))[0] == "Won Ton Soup"


async def test_if_nothing_is_cheaper_the_cheapest_are_listed_again(curry_house):
    assert offered(await chat("what are the cheapest dishes?", "anything cheaper?"))[0] == "Garlic Naan"


async def test_bread_is_not_the_cheapest_main(curry_house):
    assert offered(await chat("what's your cheapest main?"))[0] == "Tandoori Chicken"


async def test_a_menu_that_marks_traces_of_nuts_is_not_said_to_have_none(menu_file):
    menu_file("Category,Item,Price,May contain\nDesserts,Lemon Tart,5,tree nuts\nDesserts,Sorbet,4,\n")
    assert "Lemon Tart may contain tree nut" in (await chat("which desserts have nuts?"))["text"]


async def test_a_weekday_is_no_misspelt_dish(curry_house):
    assert not (await chat("r u open on sundays"))["dishes"]
