"""Runs the scripts of sql/load and sql/build in order, on any engine."""
