"""The model servers that the owner has connected."""
