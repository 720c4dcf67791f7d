"""Reads Word documents."""

from .document import read

__all__ = ["read"]
