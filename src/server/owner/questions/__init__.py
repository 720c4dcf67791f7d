"""The Questions tab. All of it is read from the threads, so guests' words are kept once, and go with them."""

from .routes import router

__all__ = ["router"]
