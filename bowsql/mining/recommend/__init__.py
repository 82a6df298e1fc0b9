"""Documents for someone who liked others."""
