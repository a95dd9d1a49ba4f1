"""What compiled code is built from: Numba's decorators and cache, the thread pool, and words, vectors and bit rows.

A feature's own compiled code lies beside it, in files whose names end in `_kernel.py`. All of them use these words.

- A kernel is a compiled function that Python calls. It takes arrays, and allocates nothing.
- A routine is a compiled function that only kernels call.
- Scratch is an array that the caller provides for the kernel's own use.
- A word is 64 bits, and a vector is 64 bytes on which one instruction works at once.
- A row is a set of vertices, with one bit for each. A bit matrix has a row of neighbours for each vertex, and its
  stride is the number of words from one row to the next.
- Sparse rows are the other way to store a graph: the lists of neighbours, one after another.
- Work is an estimate of running time, in nanoseconds. A long kernel returns after a given amount of it, because
  compiled code can notice neither the time limit nor Ctrl-C.
"""
