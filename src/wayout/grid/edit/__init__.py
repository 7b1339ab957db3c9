"""Changing a grid: which cells an edit picks, their new costs, and room for a wide unit."""
