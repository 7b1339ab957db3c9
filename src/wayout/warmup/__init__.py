"""Gets machine code ready before it is needed, by rehearsing each job on a tiny space.

A kernel is compiled once for each set of argument types, and a tiny space has the same types as a
large one. A new kernel, or a new type for one, needs a rehearsal here; `tests/warmup` checks that.
"""
