"""Many queries of one grid: in the kernel, on several threads, or on an executor's workers."""
