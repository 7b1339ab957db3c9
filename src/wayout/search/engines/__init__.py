"""The loops that search a space of which only the successor function is known."""
