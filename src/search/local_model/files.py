"""Where the built model is kept, and fetching it the first time."""

import shutil
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ...errors import ModelError

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENCODER, TOKEN_VECTORS, TOKENIZER = "encoder.onnx", "token-vectors.npy", "tokenizer.model"


def model_folder() -> Path:
    """The folder of the built model. It appears whole or not at all, and once it is there no network is used."""
    folder = user_cache_path("hansang") / "multilingual-minilm-int8-v1"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _prepare(folder)
    return folder


def _prepare(folder: Path) -> None:
    from .build import build

    print(f"Preparing the embedding model in {folder} (once; a download of 480 MB).", file=sys.stderr, flush=True)
    tokenizer, weights = _download("sentencepiece.bpe.model"), _download("model.safetensors")
    unfinished = folder.with_suffix(".unfinished")
    unfinished.mkdir(exist_ok=True)
    shutil.copyfile(tokenizer, unfinished / TOKENIZER)
    build(weights, unfinished / ENCODER, unfinished / TOKEN_VECTORS)
    unfinished.rename(folder)


def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(REPOSITORY, name, revision=REVISION)
    # The hub's client lets through the errors of whichever transport it uses.
    except Exception as error:
        raise ModelError(
            f"The embedding model {REPOSITORY} could not be downloaded ({type(error).__name__}). Check the network "
            "and the free disk space and try again, or set HF_ENDPOINT to a mirror of Hugging Face."
        ) from None
