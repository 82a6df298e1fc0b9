"""Questions about a corpus. Each runs a script or two of sql/queries, and leaves the corpus as it is."""
