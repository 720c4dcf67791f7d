import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansang.documents.block_builder import PAGE_NUMBER, BlockBuilder, header_footer_blocks
from hansang.documents.blocks import Block
from hansang.documents.equations import hangul_script
from hansang.documents.numbering import format_number
from hansang.documents.text_styles import TextStyle

seeded = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.mark.parametrize(
    ("number", "style", "text"),
    [
        (1994, "upperRoman", "MCMXCIV"),
        (28, "lowerLetter", "bb"),
        (28, "lower-alpha", "ab"),
        (12, "ordinal", "12th"),
        (21, "koreanCounting", "이십일"),
        (10, "koreanDigital", "일영"),
        (15, "HANGUL_SYLLABLE", "거"),
        (99, "CIRCLED_DIGIT", "99"),
        (10**9, "lowerLetter", "1000000000"),
        (3, "unheard of", "3"),
    ],
)
def test_a_number_is_written_in_its_style_or_else_in_digits(number, style, text):
    assert format_number(number, style) == text


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("1 {1} over {2}", "1 1/2"),
        ("rm 급여 TIMES {근무일} over {365}", "급여 × 근무일/365"),
        ("LEFT ( 1+r RIGHT ) ^{n+1}", "(1 + r)^(n+1)"),
        ("(a+b) over 2", "(a + b)/2"),
        ("10^-3 `+` x_1", "10⁻³ + x₁"),
        ("root 3 of {x+1}", "³√(x + 1)"),
    ],
)
def test_a_hangul_equation_is_one_readable_line(script, text):
    assert " ".join(hangul_script(script).split()) == text


@seeded
@given(
    st.lists(st.sampled_from(["{", "}", "(", ")", "over", "^", "sqrt", "of", "left", "right", "x", "7"]), max_size=30)
)
def test_no_hangul_equation_loses_a_digit(tokens):
    assert len(re.findall("[7⁷]", hangul_script(" ".join(tokens)))) == tokens.count("7")


@seeded
@given(st.integers(0, 999), st.integers(0, 999), st.integers(0, 99), st.sampled_from([1, -1]))
def test_neither_a_struck_nor_a_shifted_number_joins_the_one_beside_it(old, new, shifted, height):
    builder = BlockBuilder()
    builder.add(str(old), TextStyle(removed=True))
    builder.add(str(new))
    builder.add(str(shifted), TextStyle(height=height))
    assert re.findall("[0-9]+", builder.text) == [str(new)]


@pytest.mark.parametrize("numbering", ["@", "- @ -", "| Page @ of @", "@ / @", "@쪽", "(p. @)", "페이지 @/@"])
def test_a_footer_loses_its_page_number_and_keeps_its_other_numbers(numbering):
    footer = Block(f"Rev. 3 {numbering}".replace("@", PAGE_NUMBER))
    assert [block.text for block in header_footer_blocks([footer])] == ["Rev. 3"]
