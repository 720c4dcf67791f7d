import uuid
from importlib import import_module

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

DOCUMENT_GRAPHS = ["agentic_rag", "router_rag", "react_agent"]
CHAT_GRAPHS = ["waiter", *DOCUMENT_GRAPHS]


def said(content):
    return {"messages": [{"role": "user", "content": content}]}


def stored_bytes(saver):
    """All that an `InMemorySaver` has serialized: checkpoints, writes and channel values."""

    def size(value):
        if isinstance(value, dict | tuple):
            return sum(map(size, value.values() if isinstance(value, dict) else value))
        return len(value) if isinstance(value, bytes) else 0

    return size((saver.storage, saver.writes, saver.blobs))


class Thread:
    """One conversation with a graph in process, with the checkpointer and store that a server would give it."""

    def __init__(self, name, store=None, **context):
        builder = import_module(f"hansang.graphs.{name}.graph").graph.builder
        self.graph = builder.compile(checkpointer=InMemorySaver(), store=store or InMemoryStore(), name=name)
        self.config = {"configurable": {"thread_id": str(uuid.uuid4())}}
        self.context = context

    async def say(self, content):
        """The turn's `answer`, with the reply under "text"."""
        return await self.run(said(content))

    async def tap(self, *commands):
        return await self.run({"commands": list(commands)})

    async def run(self, given):
        output = await self.graph.ainvoke(given, self.config, context=self.context)
        return {**output["answer"], "text": output["messages"][-1].text}

    async def stream(self, content, mode="messages"):
        events = self.graph.astream(said(content), self.config, context=self.context, stream_mode=mode)
        return [event async for event in events]

    async def messages(self):
        return (await self.graph.aget_state(self.config)).values["messages"]
