"""The commands that answer an analyst's questions."""
