"""The graphs as tutorials write them: dense top 5, one call for each decision.

They get our passages, our dishes, our embedder and our limit of two rewrites, and their nodes are async.
"""

from typing import Any

from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import create_retriever_tool, tool
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import BaseModel

ANSWER = (
    "Use the context to answer the question in at most three sentences. If it doesn't hold the answer, say that "
    "you don't know.\n\nContext:\n{context}\n\nQuestion: {question}"
)
RELEVANT = "Is this document relevant to the question?\n\nDocument:\n{context}\n\nQuestion: {question}"
REWRITE = "Reword this question so that a search finds its answer.\n\nQuestion: {question}"
ROUTE = "Does this message need a search of the documents, or is it casual talk?\n\nMessage: {question}"
ON_TOPIC = "Is this message about the restaurant or its food?\n\nMessage: {question}"
WAITER = "You are a waiter. Answer the guest briefly from these dishes, minding any allergy.\n\n{context}"
POLISH = "Make this waiter's reply friendly, and end it with an open question.\n\nReply: {reply}\n\nGuest: {question}"
AGENT = "Answer the user's questions, with the tools if you need them. Name your sources."


class NeedsSearch(BaseModel):
    yes: bool


class Relevant(BaseModel):
    yes: bool


class OnTopic(BaseModel):
    yes: bool


class State(MessagesState):
    question: str
    documents: list[Document]
    draft: str
    rewrites: int


def _joined(documents: list[Document]) -> str:
    return "\n\n".join(document.page_content for document in documents)


async def _holds(model: ChatOpenAI, verdict: type[BaseModel], prompt: str) -> bool:
    return (await model.with_structured_output(verdict).ainvoke(prompt, {"tags": ["nostream"]})).yes


async def _draft(model: ChatOpenAI, prompt: Any) -> str:
    return (await model.ainvoke(prompt, {"tags": ["nostream"]})).text


def waiter(model: ChatOpenAI, retriever: BaseRetriever) -> StateGraph:
    async def check_topic(state: State) -> str:
        on_topic = await _holds(model, OnTopic, ON_TOPIC.format(question=state["messages"][-1].text))
        return "answer" if on_topic else "decline"

    async def decline(state: State) -> dict:
        return {"messages": [AIMessage("I can only help with our menu.")]}

    async def answer(state: State) -> dict:
        dishes = _joined(await retriever.ainvoke(state["messages"][-1].text))
        return {"draft": await _draft(model, [SystemMessage(WAITER.format(context=dishes)), *state["messages"]])}

    async def polish(state: State) -> dict:
        prompt = POLISH.format(reply=state["draft"], question=state["messages"][-1].text)
        return {"messages": [await model.ainvoke(prompt)]}

    builder = StateGraph(State).add_node(decline).add_sequence([answer, polish])
    return builder.add_conditional_edges(START, check_topic)


def agentic_rag(model: ChatOpenAI, retriever: BaseRetriever) -> StateGraph:
    search = create_retriever_tool(retriever, "search_documents", "Search the documents.")

    async def begin(state: State) -> dict:
        return {"question": state["messages"][-1].text, "rewrites": 0}

    async def agent(state: State) -> dict:
        return {"messages": [await model.bind_tools([search]).ainvoke(state["messages"])]}

    async def grade(state: State) -> str:
        prompt = RELEVANT.format(context=state["messages"][-1].text, question=state["question"])
        return "generate" if await _holds(model, Relevant, prompt) or state["rewrites"] == 2 else "rewrite"

    async def rewrite(state: State) -> dict:
        question = await _draft(model, REWRITE.format(question=state["question"]))
        return {"messages": [HumanMessage(question)], "rewrites": state["rewrites"] + 1}

    async def generate(state: State) -> dict:
        prompt = ANSWER.format(context=state["messages"][-1].text, question=state["question"])
        return {"messages": [await model.ainvoke(prompt)]}

    builder = StateGraph(State).add_sequence([begin, agent]).add_node(ToolNode([search]))
    builder.add_node(rewrite).add_node(generate).add_edge(START, "begin").add_edge("rewrite", "agent")
    return builder.add_conditional_edges("agent", tools_condition).add_conditional_edges("tools", grade)


def router_rag(model: ChatOpenAI, retriever: BaseRetriever) -> StateGraph:
    async def route(state: State) -> str:
        needs_search = await _holds(model, NeedsSearch, ROUTE.format(question=state["messages"][-1].text))
        return "retrieve" if needs_search else "casual_talk"

    async def casual_talk(state: State) -> dict:
        return {"messages": [await model.ainvoke(state["messages"])]}

    async def retrieve(state: State) -> dict:
        question = state["messages"][-1].text
        return {"question": question, "documents": await retriever.ainvoke(question)}

    async def grade(state: State) -> dict:
        prompts = [RELEVANT.format(context=d.page_content, question=state["question"]) for d in state["documents"]]
        verdicts = [await _holds(model, Relevant, prompt) for prompt in prompts]
        return {"documents": [d for d, relevant in zip(state["documents"], verdicts, strict=True) if relevant]}

    async def generate(state: State) -> dict:
        prompt = ANSWER.format(context=_joined(state["documents"]), question=state["question"])
        return {"messages": [await model.ainvoke(prompt)]}

    builder = StateGraph(State).add_node(casual_talk).add_sequence([retrieve, grade, generate])
    return builder.add_conditional_edges(START, route)


def react_agent(model: ChatOpenAI, retriever: BaseRetriever) -> StateGraph:
    @tool
    async def ask_documents(query: str) -> str:
        """Answer a question from the documents."""
        return await _draft(model, ANSWER.format(context=_joined(await retriever.ainvoke(query)), question=query))

    async def agent(state: State) -> dict:
        prompt = [SystemMessage(AGENT), *state["messages"]]
        return {"messages": [await model.bind_tools([ask_documents]).ainvoke(prompt)]}

    builder = StateGraph(State).add_node(agent).add_node(ToolNode([ask_documents]))
    builder.add_edge(START, "agent").add_edge("tools", "agent")
    return builder.add_conditional_edges("agent", tools_condition, ["tools", END])
