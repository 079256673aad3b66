"""The model: how it is built and stored."""
