"""Hands a function to `numba.njit` whole, if it has something that only Numba can compile.

That covers the making of NumPy arrays, `try`, `nonlocal` and `print`. The states must be ints or
tuples of ints, and what the function captures is compiled in, so a change to it compiles again.
"""
