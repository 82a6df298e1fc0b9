"""One offline HTML page about a corpus. `assets/` holds its template, style and scripts."""
