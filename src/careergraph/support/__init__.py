"""Plumbing that knows nothing of careers."""
