"""Turn word links into a dictionary of words, compounds and titles."""
