"""Search tools over the run's collection. Each gives text to read, and its hits as the artifact."""

from typing import Annotated, Any, cast

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.runtime import get_runtime

from ..language import Language
from ..search.catalog import open_collection
from ..search.results import Hit, Searchable
from ..search.threads import in_document_thread

LONGEST_COVERAGE = 800  # OpenAI rejects a tool description of over 1,024 characters.


class CollectionRetriever(BaseRetriever):
    """A collection as a LangChain retriever, whose runs LangSmith shows as documents."""

    collection: str | None = None
    top_k: int = 5
    language: Language | None = None

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        return self._search(query)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun
    ) -> list[Document]:
        return await in_document_thread(self._search, query)

    def _search(self, query: str) -> list[Document]:
        hits = open_collection(self.collection).search(query, self.top_k, self.language)
        return [Document(hit["text"], metadata={k: v for k, v in hit.items() if k != "text"}) for hit in hits]


def _search_tool(name: str, description: str, language: Language | None) -> BaseTool:
    @tool(name, description=description, response_format="content_and_artifact")
    async def search(query: Annotated[str, "A question that stands alone."]) -> tuple[str, list[Hit]]:
        context: Any = get_runtime().context
        options = {"collection": context.collection, "top_k": context.top_k} if context else {}
        documents = await CollectionRetriever(language=language, **options).ainvoke(query)
        hits = [cast(Hit, {**document.metadata, "text": document.page_content}) for document in documents]
        return "\n\n".join(f"{hit['source']}\n{hit['text']}" for hit in hits) or "No passages.", hits

    return search


SEARCH_TOOLS: dict[Language | None, BaseTool] = {
    None: _search_tool("search_documents", "Search the documents, in any language.", None),
    "ko": _search_tool("search_korean_docs", "Search the Korean documents. Write the query in Korean.", "ko"),
    "en": _search_tool("search_english_docs", "Search the English documents. Write the query in English.", "en"),
}
_SCHEMAS = {language: convert_to_openai_tool(search)["function"] for language, search in SEARCH_TOOLS.items()}


async def search_all(query: str) -> list[Hit]:
    """Run `search_documents` from a node, leaving nothing in `messages`."""
    result = await SEARCH_TOOLS[None].ainvoke({"type": "tool_call", "id": "search", "args": {"query": query}})
    return cast(list[Hit], result.artifact)


async def offered(collection: Searchable, *languages: Language | None) -> dict[Language | None, dict[str, Any]]:
    """These languages' tools for a model, each saying what the collection holds for it."""
    held = (await in_document_thread(collection.summary)).descriptions
    tools: dict[Language | None, dict[str, Any]] = {}
    for language in languages:
        coverage = held.get(language, "") if language else "; ".join(held.values())
        holds = f"They include: {coverage[:LONGEST_COVERAGE]}" if coverage else "There are none at present."
        function = _SCHEMAS[language] | {"description": f"{_SCHEMAS[language]['description']} {holds}"}
        tools[language] = {"type": "function", "function": function}
    return tools
