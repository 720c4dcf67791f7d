"""Understanding a guest, and wording what the menu says."""
