import pytest

from hansang.menu.queries.lookalikes import Lookalikes

NAMES = ("draught", "dragon", "treat", "colada", "maguro", "ribeye", "dakgalbi", "tteokbokki")
KNOWN = Lookalikes({name: (name,) for name in NAMES}, across_scripts=True)


@pytest.mark.parametrize("verb", ["들어갔", "들어갔어요", "들어가도", "들어간", "들어있어", "골랐어", "먹으러"])
def test_a_korean_verb_is_not_taken_for_an_english_name(verb):
    assert KNOWN.guess(verb) == ()


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("드래곤", "dragon"),
        ("콜라다", "colada"),
        ("립아이", "ribeye"),
        ("닭갈비", "dakgalbi"),
        ("떡볶이", "tteokbokki"),
    ],
)
def test_a_loanword_or_a_korean_name_is_still_found_by_its_sound(word, name):
    assert KNOWN.guess(word) == (name,)
