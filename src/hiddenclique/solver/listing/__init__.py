"""Listing and counting cliques."""
