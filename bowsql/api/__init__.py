"""The public face: each command is a method, which checks its arguments and calls one function."""
