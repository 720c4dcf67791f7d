"""Compares search methods and document graphs, on questions whose sources are known."""
