"""Bringing terms and pairs in line with `documents`, at the cost of what has changed."""
