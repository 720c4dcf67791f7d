"""A router that sends small talk one way, and questions through search and grading."""
