"""The experiment: run several algorithms on several mazes, and report how they differ."""
