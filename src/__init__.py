"""Hansang: five LangGraph graphs in Korean and English."""
