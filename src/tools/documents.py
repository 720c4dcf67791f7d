"""Search tools for the run's collection. Each returns text for a model, and its hits as the artifact."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any, cast

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.messages import ToolCall
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool, tool
from langgraph.runtime import get_runtime

from ..errors import CollectionError
from ..reasoning.documents.searches import TOOL_DESCRIPTIONS, TOOL_LANGUAGES, TOOL_NAMES
from ..search.catalog import open_collection
from ..search.lookup import Search, Want, look_up
from ..search.results import Earlier, File, Hit, Summary
from ..search.threads import in_document_thread
from ..text.language import Language


class CollectionRetriever(BaseRetriever):
    """A collection as a LangChain retriever, whose runs LangSmith shows as documents."""

    collection: str | None = None
    files: list[str] | None = None
    top_k: int = 5

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, search: Search | None = None
    ) -> list[Document]:
        return self._search(search or Search(query))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, search: Search | None = None
    ) -> list[Document]:
        return await in_document_thread(self._search, search or Search(query))

    def _search(self, search: Search) -> list[Document]:
        hits = look_up(open_collection(self.collection).only(self.files or ()), search, self.top_k)
        return [Document(hit["text"], metadata={k: v for k, v in hit.items() if k != "text"}) for hit in hits]


@dataclass(frozen=True)
class NoDocuments:
    """An empty substitute for a collection that could not be opened."""

    cause: CollectionError

    def summary(self) -> Summary:
        raise self.cause

    def files(self) -> list[File]:
        return []

    def only(self, names: Sequence[str]) -> "NoDocuments":
        return self

    def search(self, *args: object, **kwargs: object) -> list[Hit]:
        return []

    def read(self, source: str, numbers: Sequence[int]) -> list[Hit]:
        return []

    def rarity(self, terms: list[str]) -> dict[str, float]:
        return {}


def _search_tool(language: Language | None) -> BaseTool:
    @tool(TOOL_NAMES[language], description=TOOL_DESCRIPTIONS[language], response_format="content_and_artifact")
    async def search(
        query: Annotated[str, "A question that stands alone."],
        files: tuple[str, ...] = (),
        want: Want = "matches",
        earlier: Earlier | None = None,
    ) -> tuple[str, list[Hit]]:
        context: Any = get_runtime().context
        options = {name: getattr(context, name) for name in ("collection", "files", "top_k") if hasattr(context, name)}
        wanted = Search(query, language, files, want, earlier)
        documents = await CollectionRetriever(**options).ainvoke(wanted.standing_alone, search=wanted)
        hits = [cast(Hit, {**document.metadata, "text": document.page_content}) for document in documents]
        return "\n\n".join(f"{hit['source']}\n{hit['text']}" for hit in hits) or "No passages.", hits

    return search


SEARCH_TOOLS = {language: _search_tool(language) for language in TOOL_NAMES}


def as_call(search: Search, id_: str = "search") -> ToolCall:
    """Convert a search to plain JSON, which a thread can store."""
    arguments: dict[str, Any] = {"query": search.query}
    if search.files:
        arguments["files"] = list(search.files)
    if search.want != "matches":
        arguments["want"] = search.want
    if search.earlier:
        arguments["earlier"] = asdict(search.earlier)
    return ToolCall(type="tool_call", id=id_, name=TOOL_NAMES[search.language], args=arguments)


def from_call(call: Mapping[str, Any]) -> Search:
    given = call["args"]
    earlier = Earlier(**given["earlier"]) if "earlier" in given else None
    files = tuple(given.get("files", ()))
    return Search(given["query"], TOOL_LANGUAGES[call["name"]], files, given.get("want", "matches"), earlier)


async def search_all(search: str | Search) -> list[Hit]:
    """Run a search tool from a node, leaving nothing in `messages`."""
    search = Search(search) if isinstance(search, str) else search
    return cast(list[Hit], (await SEARCH_TOOLS[search.language].ainvoke(as_call(search))).artifact)
