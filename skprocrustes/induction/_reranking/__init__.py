"""Reorder each word's shortlist, and put a probability on every translation."""
