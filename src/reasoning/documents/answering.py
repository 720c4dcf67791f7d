"""Asks a model to answer from passages, and streams each sentence once it has been checked."""

from collections.abc import Sequence
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, ToolMessage
from langgraph.graph.message import push_message

from ...search.results import Hit
from ...search.threads import in_document_thread
from ..model import ChatModel, ToolSchema
from ..usage import calls_so_far
from . import prompts
from .grounding import CheckedAnswer
from .protocol import FinalReply, Inquiry

MOST_CALLS_BEFORE_RETRY = 2
"""This keeps `router_rag` within three calls, even with a retry."""


async def write_answer(
    model: ChatModel,
    prompt: Sequence[BaseMessage],
    hits: Sequence[Hit],
    inquiry: Inquiry,
    tools: Sequence[ToolSchema] = (),
) -> FinalReply | AIMessage:
    """Return the reply, or the model's calls of `tools`.

    If no sentence passes the check, the model is told why and tries once more.
    """
    language = inquiry.language
    asked = f"{inquiry.question}\n{inquiry.instructions}" if inquiry.instructions else None
    answer = CheckedAnswer(hits, language, layout_words=asked, may_retry=calls_so_far() < MOST_CALLS_BEFORE_RETRY)
    message_id = str(uuid4())
    step = await _streamed(model, prompt, tools, answer, message_id)
    if tools and step.tool_calls and not answer.has_begun:
        return step
    if answer.needs_retry:
        again = [*prompt, AIMessage(step.text), HumanMessage(prompts.RETRY.format(faults="\n".join(answer.faults)))]
        answer = CheckedAnswer(hits, language, layout_words=asked, may_retry=False)
        # Anthropic and Bedrock refuse a prompt that has calls but no tools.
        tools = tools if any(isinstance(message, ToolMessage) for message in prompt) else ()
        step = await _streamed(model, again, tools, answer, message_id)
        if tools and step.tool_calls and not answer.has_begun:
            return step
    return answer.written(message_id)


async def _streamed(
    model: ChatModel, prompt: Sequence[BaseMessage], tools: Sequence[ToolSchema], answer: CheckedAnswer, message_id: str
) -> AIMessage:
    def send(checked: str) -> None:
        if checked:
            push_message(AIMessageChunk(content=checked, id=message_id), state_key=None)

    async def check_and_send(text: str) -> None:
        send(await in_document_thread(answer.add, text))

    step = await model.say_to(check_and_send, prompt, tools)
    send(await in_document_thread(answer.finish))
    return step
