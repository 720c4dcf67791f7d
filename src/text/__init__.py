"""Text in Korean and English: decoding it, telling its language, and finding phrases in it."""
