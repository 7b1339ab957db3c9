"""The search kernel and its parts. Nothing here knows about grids, graphs or any other domain.

`best_first` is the loop. It takes an expander, a heuristic, goals, a frontier and a node store, and
is compiled for each combination of them that is used. `slices` runs it, or any other kernel, within
a budget.
"""
