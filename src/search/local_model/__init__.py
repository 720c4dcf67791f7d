"""The default embedder and the reranker, run on the CPU without torch."""

import os

# onnxruntime reads this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
