"""Plumbing that knows nothing of words or vectors' meaning."""
