"""Size limits for files. Each is well above what a real document needs."""

MAX_FILE_BYTES = 200_000_000
MAX_TEXT_BYTES = 20_000_000
"""For text, Markdown, HTML and CSV files, where every byte is parsed."""
MAX_UNPACKED_BYTES = 400_000_000
MAX_CHARACTERS = 20_000_000
TOO_MUCH_TEXT = f"it is too large: its text is over {MAX_CHARACTERS:,} characters. Split it."
MAX_PAGES = 10_000
MAX_CELLS = 5_000_000
MAX_PIXELS = 80_000_000
MAX_SCANNED_PAGES = 1_000
MAX_OCR_SECONDS = 120
"""For one run of Tesseract on one page."""
