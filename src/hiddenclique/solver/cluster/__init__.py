"""One search on many machines."""
