"""Each algorithm in plain Python, in a file of its name. Read these first.

They search any hashable state, and they are the reference for the kernels. An algorithm here is a
generator that yields nodes in the order in which it expands them. Its caller tests for the goal,
keeps to the budget and tells the observers, so none of that is repeated in these files.
"""
