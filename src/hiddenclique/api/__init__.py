"""The public functions. Each checks its arguments, runs a search, verifies the answer and builds the result."""
