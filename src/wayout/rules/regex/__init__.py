"""`Regex`: Python's `re` parses a pattern, and `nfa` makes a nondeterministic automaton of it.

`subsets` determinises that. `bitsets` does so faster, for a pattern without lookarounds.
"""
