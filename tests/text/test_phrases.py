import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.text.normalizing import folded, folded_by_letter
from hansang.text.phrases import Phrases, spellings, uncovered

NAMES = ["peanut", "butter", "peanut butter", "eggs benedict", "meat", "새우", "김치찌개", "e220"]
quick = settings(max_examples=200, deadline=None, derandomize=True)


def found_in(text, **options):
    return [match.meanings[0] for match in Phrases(((name, name) for name in NAMES), **options).find(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("peanut butter", ["peanut butter"]),
        ("peanut/butter", ["peanut", "butter"]),
        ("peanut\nbutter", ["peanut", "butter"]),
        ("butterfly", []),
        ("e2201", ["e220"]),
        ("왕새우랑peanut", ["새우", "peanut"]),
        ("새 우산", []),
    ],
)
def test_an_exact_phrase_matches_only_as_it_is_given(text, expected):
    assert found_in(text, exact=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Égg-Benedicts", ["eggs benedict"]),
        ("peanutbutter", ["peanut butter"]),
        ("peanut, butter", ["peanut", "butter"]),
        ("김치 찌개요", ["김치찌개"]),
        ("for me at six", []),
        ("새 우산", []),
    ],
)
def test_a_long_phrase_matches_however_it_is_spaced_and_a_short_one_does_not(text, expected):
    assert found_in(folded(text)) == expected


def test_a_spaced_korean_heading_matches_and_spaced_english_does_not():
    assert found_in("새 우 me at 김 치찌 개", exact=True, spaced_korean=True) == ["새우", "김치찌개"]


def test_the_spellings_of_a_name_have_its_plural_and_never_its_singular():
    assert {"sweet potatoes", "sweetpotato"} <= spellings("sweet potato")
    assert "chip" not in spellings("chips")


@quick
@given(st.lists(st.sampled_from(NAMES) | st.text("abs 새우김,-1", max_size=5)).map(" ".join), st.booleans())
def test_each_letter_is_in_one_match_or_one_uncovered_word(text, exact):
    matches = Phrases(((name, name) for name in NAMES), exact=exact).find(text)
    pieces = sorted([*((start, text[start:end]) for start, end, _ in matches), *uncovered(text, matches)])
    assert [c for _, piece in pieces for c in piece if c.isalnum()] == [c for c in text if c.isalnum()]


@quick
@given(st.text())
def test_folding_by_letter_keeps_every_position(text):
    assert len(folded_by_letter(text)) == len(text)
