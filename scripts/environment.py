"""Keeping a trial away from the shell's keys and settings."""

import os


def clear_user_settings() -> None:
    """After this only the samples and loopback are used, until the caller sets something else."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "PINECONE_", "LANGSMITH_", "LANGCHAIN_", "HANSANG_")):
            del os.environ[name]
