"""Spaces, dictionaries, words, maps and linear algebra: what all else is built on."""
