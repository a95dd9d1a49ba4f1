"""Graph files: one module per format, and one table that names them."""
