"""Grids: their costs, their movement rules and their kernels."""
