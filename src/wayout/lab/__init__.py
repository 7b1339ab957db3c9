"""Tools for viewing searches: terminal and image output, experiments, a game and a web UI."""
