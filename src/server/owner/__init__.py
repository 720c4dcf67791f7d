"""The owner's page: the files in `static/`, served at /owner, and a module of routes for each of its tabs."""

from .routes import router

__all__ = ["router"]
