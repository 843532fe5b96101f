"""Read sentence pairs from files."""
