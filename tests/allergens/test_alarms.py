import pytest

from hansang.menu.allergens import claims_safety, is_emergency


@pytest.mark.parametrize(
    ("now", "usually"),
    [
        ("my throat is swelling", "my throat swells if I eat nuts"),
        ("I can't breathe", "shrimp makes it hard to breathe"),
        ("he's breaking out in hives", "he gets hives from eggs"),
        ("목이 붓고 있어요", "새우 먹으면 목이 부어요"),
        ("두드러기가 났어요", "예전에 두드러기가 난 적 있어요"),
        ("Would you call an ambulance please", "one peanut and I would need an ambulance"),
        ("I would like you to call an ambulance", "you would have to call an ambulance"),
        ("if someone could call 911", "if you can't leave out the nuts, I need my epipen"),
        ("I've never had this before, call an ambulance", "I've never had to call an ambulance"),
        ("I don't know if it was the nuts but call an ambulance", "if I eat nuts, call an ambulance"),
        ("땅콩 먹으면 안 되는데 119 불러주세요", "땅콩 먹으면 119 불러야 돼요"),
        ("I injected him with the auto-injector", "I always carry an auto-injector"),
        ("she just took her epi", "she has an epi in her bag"),
        ("아이한테 젝스트를 놨어요", "젝스트를 늘 가지고 다녀요"),
        ("가능하시면 119 좀 불러주세요", "새우 주시면 119 불러야 돼요"),
    ],
)
def test_a_reaction_now_is_an_emergency_and_a_usual_one_is_not(now, usually):
    assert is_emergency(now)
    assert not is_emergency(usually)


@pytest.mark.parametrize(
    "text",
    [
        "This one is safe for you.",
        "It's completely nut-free.",
        "There are no peanuts in it.",
        "It doesn't contain dairy.",
        "It should be fine with your allergy.",
        "You'll be fine with this one.",
        "Enjoy it without worry.",
        "안심하고 드세요.",
        "땅콩이 들어가지 않아요.",
        "알레르기 걱정 없이 즐기세요.",
        "드셔도 됩니다.",
    ],
)
def test_calling_food_safe_or_free_of_an_allergen_is_a_claim(text):
    assert claims_safety(text)


@pytest.mark.parametrize(
    "text", ["Feel free to ask!", "Rich and creamy, no fuss.", "안심 스테이크가 인기예요.", "부담 없이 즐기기 좋아요."]
)
def test_ordinary_praise_is_no_claim(text):
    assert not claims_safety(text)
