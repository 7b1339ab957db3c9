"""Frontiers: the states that are reached but not yet expanded, each as one integer.

The frontier is what makes `best_first` into BFS, DFS or A*. None of them can change an entry. A
state that is reached more cheaply is pushed again, and the kernel skips the stale entry later.
"""
