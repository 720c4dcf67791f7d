"""Which passages a prompt leaves out."""

import pytest

from hansang.reasoning.documents.pruning import pruned
from hansang.search.lookup import Search
from hansang.search.results import hit_of


def hit(text, relevance, language="en"):
    passage = {"source": "rules.md", "page": None, "heading": "", "language": language, "text": text}
    return {**hit_of(passage, text), "relevance": relevance}


BEST = hit("Miles expire after seven years.", 9)
CLOSE = hit("Bonus points lapse sooner.", 4)
WEAK = hit("Miles can be spent on upgrades.", -5)
PETS = hit("The pet fee is $40.", -6)
KOREAN = hit("반려동물 요금은 5만 원입니다.", -6, "ko")


def test_weak_passages_that_add_nothing_are_left_out():
    assert pruned(Search("When do miles expire?"), [BEST, CLOSE, WEAK, PETS]) == [BEST, CLOSE]


def test_a_weak_passage_stays_for_the_second_of_two_questions():
    assert pruned(Search("When do miles expire, and what is the pet fee?"), [BEST, WEAK, PETS]) == [BEST, PETS]


def test_a_weak_passage_in_the_other_language_stays():
    assert pruned(Search("When do miles expire, and what is the pet fee?"), [BEST, KOREAN]) == [BEST, KOREAN]


@pytest.mark.parametrize("want", ["overview", "opening", "totals"])
def test_only_a_search_for_matches_is_pruned(want):
    assert pruned(Search("When do miles expire?", want=want), [BEST, WEAK]) == [BEST, WEAK]
