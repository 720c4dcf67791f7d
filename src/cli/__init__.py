"""The `hansang` command."""
