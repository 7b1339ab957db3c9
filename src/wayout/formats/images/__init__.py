"""Mazes and maps that are images."""
