"""Explicit directed graphs, and the indexes that speed up searches of them.

Nodes are numbered from 0. Costs are 64-bit floats, or 64-bit integers if ties must be exact.
"""
