"""Many queries of one space: in one kernel call, on several threads, or on an executor."""
