"""Making mazes and maps."""
