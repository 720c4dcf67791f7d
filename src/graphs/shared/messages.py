"""The channel that holds a thread's messages."""

import uuid
from collections.abc import Sequence
from typing import Annotated, Any

from langchain_core.messages import AnyMessage, BaseMessage, RemoveMessage, convert_to_messages
from langgraph.channels import DeltaChannel
from langgraph.graph.message import REMOVE_ALL_MESSAGES


def merged(messages: list[BaseMessage], writes: Sequence[Any]) -> list[BaseMessage]:
    """Add, replace and remove by id. Writes are replayed at each read, so nothing here may be random."""
    by_id: dict[str, BaseMessage] = {}
    written = [item for write in writes for item in (write if isinstance(write, list) else [write])]
    for message in convert_to_messages([*messages, *written]):
        if isinstance(message, RemoveMessage):
            if message.id == REMOVE_ALL_MESSAGES:
                by_id.clear()
            by_id.pop(str(message.id), None)
        elif message.id:
            by_id[message.id] = message
        else:
            # LangGraph gives no id to a message that is written as a string or a pair.
            id_ = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{len(by_id)} after {next(reversed(by_id), '')}"))
            by_id[id_] = message.model_copy(update={"id": id_})
    return list(by_id.values())


class MessageLog(DeltaChannel[list[AnyMessage]]):
    """Stores each message once, where `add_messages` stores the whole thread again at every step."""

    @property
    def UpdateType(self) -> Any:
        # Studio offers its chat mode only if the schema says that these are messages.
        return list[AnyMessage]

    def update(self, values: Sequence[Any]) -> bool:
        try:
            return super().update(values)
        except (ValueError, NotImplementedError):
            # LangChain's own error quotes the message, and servers log errors.
            raise ValueError('A message needs a known "role", and "content" that is text or blocks.') from None


# Each snapshot is a whole copy of the thread, so they are rare.
Messages = Annotated[list[AnyMessage], MessageLog(merged, snapshot_frequency=2000)]
