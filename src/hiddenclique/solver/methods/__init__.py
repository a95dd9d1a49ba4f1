"""One module per algorithm, and one table that names them."""
