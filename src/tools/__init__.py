"""The LangChain tools that the graphs call."""
