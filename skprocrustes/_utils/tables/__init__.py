"""Read tables of text, as people and spreadsheets save them."""
