"""The staff screen: the files in `static/`, served at /staff, and the routes that it calls."""

from .routes import router

__all__ = ["router"]
