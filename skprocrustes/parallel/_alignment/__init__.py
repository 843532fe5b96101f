"""Link the words of sentence pairs."""
