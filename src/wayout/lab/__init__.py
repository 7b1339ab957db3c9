"""Ways to see a search."""
