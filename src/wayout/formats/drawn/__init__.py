"""Text formats: character mazes, tables of numbers and thin-wall drawings."""
