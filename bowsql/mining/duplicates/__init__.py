"""Groups of near-copies."""
