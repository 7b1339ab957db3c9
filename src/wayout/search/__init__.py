"""What any search is: spaces, queries, strategies, observers and results.

Nothing here knows a particular space. A space that has faster ways offers them through `Space`.
"""
