"""The grid's inner loops, and the records of arrays that they work on.

A grid is padded with a border of walls and stored flat, so a *cell* here is one integer, and its
neighbours lie at fixed offsets with no edge to test. A frontier holds *spots*: a padded row and
column packed into one integer, from which both the cell and the heuristic follow with no division.
"""
