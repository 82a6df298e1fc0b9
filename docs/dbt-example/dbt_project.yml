name: related_tickets
version: "1.0"
profile: related_tickets
flags:
  send_anonymous_usage_stats: false
models:
  related_tickets:
    +materialized: table
