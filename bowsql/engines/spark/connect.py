"""Opening a Spark Connect session from an sc:// URL."""

from typing import Any

from bowsql.errors import UsageError, require


def connect_to(url: str) -> Any:
    session_module = require("pyspark.sql.connect.session", "spark")
    retries = require("pyspark.sql.connect.client.retries", "spark")
    from pyspark.errors import PySparkException

    try:
        session = session_module.SparkSession.builder.config("spark.remote", url).create()
    except (PySparkException, ValueError):
        raise UsageError("--db is not a Spark Connect URL. Write sc://host:port.") from None
    # By default the client tries for ten minutes to reach a server that is not there.
    session.client.set_retry_policies([retries.DefaultPolicy(max_retries=3)])
    return session
