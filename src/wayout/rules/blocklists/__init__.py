"""`Blocklist`: `rule` says what matches, and `aho_corasick` compiles the common case quickly."""
