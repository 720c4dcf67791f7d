"""A menu, documents and scenarios that work out of the box. Everything in them is fictional."""

from pathlib import Path

MENU = Path(__file__).parent / "menu"
DOCUMENTS = Path(__file__).parent / "documents"
SCENARIOS = Path(__file__).parent / "scenarios"
