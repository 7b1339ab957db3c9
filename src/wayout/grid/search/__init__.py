"""The searches of a grid: its expanders and heuristics, and how one query is run with them."""
