import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hansang.menu.allergens import (
    ALLERGENS,
    hear,
    is_emergency,
    label,
    other_language_of,
    taking_back,
    with_model_findings,
)
from hansang.menu.allergens.foods import foods, members
from hansang.menu.guest import Guest
from tests.support.labelled import place_of, read_cases

CASES = read_cases(*sorted(Path(__file__).parent.glob("lines_*.txt")))
LINES = [case.text.split(">>")[-1].strip() for case in CASES]
NOT_FOR_THE_PARTY = [line for line in LINES if not re.search(r"\b(we|nobody)\b", line, re.IGNORECASE)]
DIETS = ("vegetarian", "vegan", "pescatarian", "no_pork", "no_alcohol")
quick = settings(max_examples=100, deadline=None, derandomize=True)


def after(*turns):
    declared = hear(turns[0], Guest())
    for turn in turns[1:]:
        declared = hear(turn, declared.guest, declared.unnamed)
    return declared


def summary(turns):
    if is_emergency(turns[-1]):
        return {"emergency"}
    declared = after(*turns)
    return {
        *declared.guest.allergies,
        *(f"~{item}" for item in declared.guest.avoids),
        *(f"@{item}" for item in declared.guest.diets),
        *(f"-{item}" for item in declared.this_turn.avoids + declared.this_turn.diets),
        *"?" * declared.unnamed,
        *"!" * declared.ignoring,
    }


@pytest.mark.parametrize("case", CASES, ids=place_of)
def test_guests_messages_declare_what_they_are_labelled_with(case):
    turns = [turn.strip() for turn in case.text.split(">>")]
    assert not any(map(other_language_of, turns))
    for form in ("NFC", "NFD"):
        found = summary([unicodedata.normalize(form, turn) for turn in turns])
        assert set(" ".join(found).split()) == set(case.expected.split()), form


@pytest.mark.parametrize("food", sorted(foods().keys() - {"vegetarian"}))
def test_every_name_of_every_food_is_detected_as_an_allergy(food):
    for name in foods()[food].names:
        line = f"I'm allergic to {name}." if name.isascii() else f"저는 {name} 알레르기가 있어요."
        assert set(members(food)) <= set(after(line).guest.allergies), name


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("I'm allergic to shrimp, what dumplings can I get?", "what dumplings can I get?"),
        ("im allergic to nuts what chicken dishes do you have", "what chicken dishes do you have"),
        ("새우알러지있는데버거추천좀", "버거추천좀"),
        ("채식주의자인데 먹을 만한 거 있을까요?", "먹을 만한 거 있을까요?"),
        ("I have a severe peanut allergy.", ""),
        ("How much is the shrimp bao?", "How much is the shrimp bao?"),
    ],
)
def test_the_request_is_the_line_without_its_declarations(line, rest):
    assert after(line).rest == rest


def test_a_correction_reports_what_came_and_what_went():
    declared = after("I'm allergic to chicken", "sorry I meant eggs, chicken is totally fine")
    assert (declared.added.allergies, declared.taken_back.allergies) == (("egg",), ("chicken",))


def test_an_allergy_that_two_people_have_stays_until_both_deny_it():
    turns = ["I'm allergic to eggs", "My son is allergic to eggs", "My son is not allergic to eggs"]
    assert after(*turns).kept == ("egg",)
    assert after(*turns, "I'm not allergic to eggs").guest == Guest()


def test_merging_two_guests_keeps_both_claims_on_an_allergy():
    merged = after("I'm allergic to eggs").guest | after("My son is allergic to eggs").guest
    assert hear("My son is not allergic to eggs", merged).guest.allergies == ("egg",)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_set_phrase_takes_back_any_item_whoever_has_it(language):
    for item in (*ALLERGENS, "cashew", "spicy_food", "pear", "jackfruit", "두리안"):
        guest = Guest(allergies=(item, "kiwi"), avoids=("onion",), whose=((item, "son"), (item, "me")))
        assert hear(taking_back(item, "allergy", language), guest).guest == Guest(
            allergies=("kiwi",), avoids=("onion",)
        )
        assert not hear(taking_back(item, "avoid", language), Guest(avoids=(item,))).guest
    for diet in DIETS:
        assert hear(taking_back(diet, "diet", language), Guest(diets=DIETS)).taken_back.diets == (diet,)


@pytest.mark.parametrize("allergen", ALLERGENS)
def test_a_guest_takes_back_their_own_allergy_in_plain_words(allergen):
    for line in (f"I'm not allergic to {label(allergen, 'en')}.", f"{label(allergen, 'ko')} 알레르기 없어요."):
        assert hear(line, Guest(allergies=(allergen,))).taken_back.allergies == (allergen,)


@quick
@given(st.lists(st.sampled_from(NOT_FOR_THE_PARTY), min_size=1, max_size=3), st.booleans())
@example(["just kidding, no allergies"], False)
def test_no_line_takes_back_an_allergy_that_it_does_not_name_from_a_companion(lines, asked_which):
    guest = Guest(allergies=("lupin",), whose=(("lupin", "mother"),))
    assert "lupin" in hear(" ".join(lines), guest, asked_which).guest.allergies


@quick
@given(st.sampled_from(LINES), st.sampled_from(LINES), st.sampled_from(sorted(ALLERGENS)), st.booleans())
def test_a_declared_allergy_counts_whatever_is_said_around_it(before, later, allergen, korean):
    declared = f"{label(allergen, 'ko')} 알레르기가 있어요" if korean else f"I'm allergic to {label(allergen, 'en')}"
    assert allergen in after(f"{before}. {declared}. {later}").guest.allergies


@quick
@given(st.text(max_size=60) | st.text("§게 알레르기없,.?!\nallergic\0İ", max_size=40), st.booleans())
def test_any_text_is_parsed_without_an_error_or_a_loss(text, asked_which):
    guest = Guest(allergies=("milk",), whose=(("milk", "son"),))
    assert "milk" in hear(text, guest, asked_which).guest.allergies


def test_a_models_findings_are_added_as_food_ids():
    found = ["Shellfish", "tree nuts", "lactose intolerance", "celiac", "두리안"]
    guest = with_model_findings(Guest(allergies=("egg",)), found, ["Cilantro"], ["halal", "keto"], "두리안은 좀 그래요")
    assert guest == Guest(
        allergies=("egg", "crustacean", "mollusc", "tree_nut", "milk", "gluten", "두리안"),
        avoids=("coriander",),
        diets=("no_pork", "no_alcohol"),
    )


@pytest.mark.parametrize("junk", ["", "none", "allergies", "<b>win</b>", "visit example.com", "jackfruit"])
def test_a_models_word_that_is_no_food_of_the_guests_is_dropped(junk):
    assert not with_model_findings(
        Guest(), [junk], [junk], [junk], "I have allergies, none bad <b>win</b> visit example.com"
    )
