import unicodedata

import pytest

from hansang.text.language import language_of_message


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("Can I have the 트러플 리조또?", "en"),
        ("Half pesto pasta, half grilled veggies with chicken 먹어도 되나요?", "ko"),
        ("NeurIPS 2024 장소", "ko"),
        (unicodedata.normalize("NFD", "안녕하세요"), "ko"),
        ("kimchi stew please", "en"),
    ],
)
def test_the_sentence_decides_the_language_not_the_name_in_it(message, language):
    assert language_of_message(message) == language


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_message_with_no_words_keeps_the_conversations_language(language):
    assert language_of_message("2 👍", default=language) == language
