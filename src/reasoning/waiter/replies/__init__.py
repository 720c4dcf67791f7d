"""Wording what the tools found. All that must be right comes from templates."""
