"""Translates a user's function to machine code that works on the types in `value_types`.

1. `frontend` has Numba read the bytecode, and replaces each expression by an `Operation`.
2. `inference` has Numba infer the type of each variable. An operation gets its type from the first
   of its `overloads` that suits its arguments. Those are in the package `values`.
3. `lowering` has Numba emit LLVM code, and `linking` turns that into machine code.

Most overloads are plain Python functions, which go through the same three steps. They are not
registered with `numba.extending.overload`, which would run LLVM once for each of them, and so take
several times as long to compile. `frontend`, `variables`, `inference` and `lowering` are the only
files that reach past Numba's extension API.
"""
