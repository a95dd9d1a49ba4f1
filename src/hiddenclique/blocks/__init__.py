"""Blocks of raised or lowered values in a real-valued matrix. A line is a row, on side 0, or a column, on side 1."""
