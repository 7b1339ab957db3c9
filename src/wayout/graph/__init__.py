"""`Graph`, and the indexes that speed up searches of any directed graph.

Only `model`, `edges`, `names` and `path` deal in the caller's nodes. Everywhere else nodes are
numbered from 0. Costs are 64-bit floats, or 64-bit integers if ties must be exact.
"""
