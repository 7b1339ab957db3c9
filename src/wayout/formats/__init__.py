"""Maze files: one builder for each format."""
