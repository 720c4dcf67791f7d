import pytest

from hansang.text.korean import letters_of, particles
from hansang.text.sounds import consonants, pronunciations


@pytest.mark.parametrize(
    ("word", "stored"),
    [
        ("Tesla", "tsl"),
        ("테슬라", "tsl"),
        ("Christine", "klstn"),
        ("General", "jnl"),
        ("Schneider", "sjnt"),
        ("Station", "stsn"),
        ("Square", None),
        ("Khartoum", "khtm"),
        ("NASDAQ", None),
        ("닭볶음탕", None),
    ],
)
def test_the_consonants_that_collections_store_stay_the_same(word, stored):
    assert consonants(word) == stored


def test_a_spelling_with_two_sounds_gives_both_with_the_usual_one_first():
    assert pronunciations("korma") == ["koma", "kolma"]


def test_a_syllable_splits_into_its_letters():
    assert [letters_of(syllable) for syllable in "가닭힣"] == [("ㄱ", "ㅏ", ""), ("ㄷ", "ㅏ", "ㄺ"), ("ㅎ", "ㅣ", "ㅎ")]


def test_each_particle_is_in_one_group():
    known = particles("basic", "other", "ambiguous")
    assert len(known) == len(set(known)) and set(particles("stackable")) <= set(known)
