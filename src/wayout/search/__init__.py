"""What any search is: spaces, queries, strategies, observers and results.

Nothing here knows a particular space. A space with its own kernels supplies an `Engine`.
"""
