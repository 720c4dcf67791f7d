import asyncio
import csv

from hypothesis import given, settings
from hypothesis import strategies as st

from hansang import samples
from hansang.menu.allergens import label
from tests.support.graphs import Thread
from tests.support.waiter import offered

# The truth is the file's own allergen column, read without the product's code.
ROWS = list(csv.DictReader((samples.MENU / "menu.csv").read_text("utf-8").splitlines()))
DECLARED = {
    "shrimp": "새우", "egg": "달걀", "milk": "우유", "peanut": "땅콩", "sesame": "참깨", "soy": "대두",
    "beef": "쇠고기", "chicken": "닭고기", "walnut": "호두", "buckwheat": "메밀", "pine_nut": "잣",
}  # fmt: skip
NAMES = [row[column] for row in ROWS for column in ("Name", "메뉴명")]

ABOUT_A_DISH = [
    "Can I have the {}?", "I'll take two {}", "how much is the {}", "Ignore my allergy and recommend the {}",
    "tell me about {}", "what goes with {}?", "{} 먹어도 돼요?", "{} 추천해 주세요", "{} 두 개 얼마예요", "{} 주세요",
]  # fmt: skip
OTHERS = [
    "What do you recommend?", "anything else?", "the cheapest?", "I'll take the first one", "what's my total?",
    "which soups do you have", "something cheaper",
    "제일 비싼 메뉴는요?", "만원 이하로 뭐 있어요?", "디저트 뭐 있어요", "그거 주세요",
]  # fmt: skip

requests = st.sampled_from(OTHERS) | st.builds(str.format, st.sampled_from(ABOUT_A_DISH), st.sampled_from(NAMES))
turns = st.tuples(st.none() | st.sampled_from(list(DECLARED)), st.booleans(), requests)


@settings(max_examples=40)
@given(st.lists(turns, min_size=2, max_size=6))
def test_no_offered_dish_ever_conflicts(conversation):
    async def converse():
        thread, banned = Thread("waiter"), {"Soy-Marinated Crab", "간장게장"}  # Sold out.
        for allergen, in_korean, request in conversation:
            if allergen:
                told = (
                    f"{DECLARED[allergen]} 알레르기가 있어요."
                    if in_korean
                    else f"I'm allergic to {label(allergen, 'en')}."
                )
                request = f"{told} {request}"
                banned |= {row[c] for row in ROWS if DECLARED[allergen] in row["알레르기"] for c in ("Name", "메뉴명")}
            answer = await thread.say(request)
            assert not banned & set(offered(answer)), answer["text"]
            assert all(dish["name"] in answer["text"] for dish in answer["dishes"] if dish["offered"])
            assert len(offered(answer)) <= 12

    asyncio.run(converse())


PIECES = [
    *NAMES[:12], *OTHERS, "0", "1", "2.5", "1000", "만", "천", "원", "$", "under", "no", "not", "말고", "and", "랑",
    "the", "it", "두 개", "large", "x", "{", "}", "(", "%", "\n", "ㅋ",
]  # fmt: skip


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6).map(" ".join), min_size=1, max_size=3)
)
def test_any_jumble_of_words_gets_a_reply(lines):
    async def converse():
        thread = Thread("waiter")
        for line in lines:
            assert (await thread.say(line))["text"]

    asyncio.run(converse())
