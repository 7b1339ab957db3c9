"""`@wayout.compiled`: searching a user's own space in machine code.

A state is stored as a row of 64-bit *words*. Each of the user's functions is compiled on its own,
behind a small adapter that reads and writes words, and the kernels call it by its address. So the
kernels are the same for every space and come from the disk cache, and a new space compiles only
the user's few lines.

`translation` turns a function into machine code, and `values` defines what each type of value can
do in it. `fallback` hands to Numba whole a function that only Numba can compile. The other files
run the searches.
"""
