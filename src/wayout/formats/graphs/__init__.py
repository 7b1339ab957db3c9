"""Files of graphs. `loader.py` chooses the format, and each format has a file of its own."""
