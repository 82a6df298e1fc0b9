"""A corpus in Spark."""

from bowsql.engines.spark.engine import SparkEngine

__all__ = ["SparkEngine"]
