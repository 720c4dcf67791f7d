"""Reads the Hangul word processor's two formats, HWP and HWPX."""

from .binary import read

__all__ = ["read"]
