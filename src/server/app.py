"""The `http.app` of langgraph.json. The engine adds its own routes to it."""

from fastapi import FastAPI

from . import chat

app = FastAPI(title="Hansang", docs_url=None, redoc_url=None)
app.include_router(chat.router)
