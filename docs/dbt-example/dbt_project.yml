name: related_tickets
version: "1.0"
profile: related_tickets
flags:
  send_anonymous_usage_stats: false
models:
  related_tickets:
    +materialized: table
    # A Python model is not told of --empty or --full-refresh, so these hooks pass them to bowsql.
    +pre-hook:
      - {sql: "set variable bowsql_empty = {{ flags.EMPTY or false }}", transaction: false}
      - {sql: "set variable bowsql_full_refresh = {{ should_full_refresh() or false }}", transaction: false}
