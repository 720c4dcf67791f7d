"""Where the built models are kept, and fetching each the first time."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ...errors import ModelError

ENCODER, TOKEN_VECTORS, TOKENIZER = "encoder.onnx", "token-vectors.npy", "tokenizer.model"


@dataclass(frozen=True)
class LocalModel:
    role: str
    repository: str
    revision: str
    folder_name: str
    alternative: str = ""
    """What else a user can do if it can't be downloaded."""


EMBEDDER = LocalModel(
    "embedding model",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "multilingual-minilm-int8-v1",
)
RERANKER = LocalModel(
    "reranker",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
    "mmarco-reranker-int8-v1",
    " To search without it, set HANSANG_RERANK=false.",
)


def model_folder(model: LocalModel = EMBEDDER) -> Path:
    """Return the built model's folder, and build it the first time. After that, no network is used."""
    folder = user_cache_path("hansang") / model.folder_name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _prepare(model, folder)
    return folder


def _prepare(model: LocalModel, folder: Path) -> None:
    from .build import build

    print(f"Preparing the {model.role} in {folder} (once; a download of 480 MB).", file=sys.stderr, flush=True)
    tokenizer, weights = _download(model, "sentencepiece.bpe.model"), _download(model, "model.safetensors")
    unfinished = folder.with_suffix(".unfinished")
    unfinished.mkdir(exist_ok=True)
    shutil.copyfile(tokenizer, unfinished / TOKENIZER)
    build(weights, unfinished / ENCODER, unfinished / TOKEN_VECTORS, cross_encoder=model is RERANKER)
    unfinished.rename(folder)


def _download(model: LocalModel, name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model.repository, name, revision=model.revision)
    # The hub's client lets through the errors of whichever transport it uses.
    except Exception as error:
        raise ModelError(
            f"The {model.role} {model.repository} could not be downloaded ({type(error).__name__}). Check the network "
            f"and the free disk space and try again, or set HF_ENDPOINT to a mirror of Hugging Face.{model.alternative}"
        ) from None
