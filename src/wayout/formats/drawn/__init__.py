"""Mazes that are drawn or tabulated in text."""
