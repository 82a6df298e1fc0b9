version: 2
models:
  - name: closest_tickets
    columns:
      - name: ticket_id
        data_tests: [unique, not_null]
      - name: closest_ticket_id
        data_tests:
          - relationships:
              arguments: {to: "ref('tickets')", field: ticket_id}
  - name: common_words
    columns:
      - name: word
        data_tests: [unique]
