"""OpenAI's protocol at /v1/, with memory added on the way to the model."""
