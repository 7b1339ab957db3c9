"""`Regex`: Python's `re` parses a pattern, `nfa` builds on that, and `subsets` determinises it."""
