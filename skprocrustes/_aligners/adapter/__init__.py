"""Move a store of vectors, or its queries, from one embedding model to another."""
