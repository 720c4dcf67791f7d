"""The chat page: the files in `static/`, served at /chat."""

from .routes import router

__all__ = ["router"]
