"""Understanding text: embeddings, ranking, guards and dates. It does not use Django."""

import os

# onnxruntime and huggingface_hub read these when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
