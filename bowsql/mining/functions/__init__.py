"""The `bow_` functions, which let any SQL client ask what the commands ask."""

from bowsql.mining.functions.defining import define_functions

__all__ = ["define_functions"]
