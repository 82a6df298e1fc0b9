"""The scripts of sql/build, and those that settings add to them, as lists of steps."""
