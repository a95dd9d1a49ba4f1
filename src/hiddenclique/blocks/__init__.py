"""The search for blocks of raised or lowered values in a real-valued matrix. These words are used throughout.

- A line is a row or a column. The rows are side 0, and the columns side 1.
- A fit takes the differences between the columns out of the values, and leaves residuals.
- A score is the value that a cell would have, by its residual's rank in its row, if the row were standard normal.
- The surprise of a block is minus the natural logarithm of a bound on its p-value. That is its evidence, less the price
  of having looked at every block.
- A start is a rough block. A climb, in `refiner.py`, leads from it to a better one.
- A run is one pass of message passing, which assumes a shape and a mean for the block. A guess is a few lines that a
  run takes to be in the block.
- A mark is a cell that differs from the commonest value. The `sparse_` files search a matrix by its marks alone.
- A block's sharpness is its surprise for each of its columns, which are usually samples.
"""
