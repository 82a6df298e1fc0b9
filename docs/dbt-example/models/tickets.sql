-- One row is a ticket. The sample tickets are model-written.
select ticket_id, subject, description, team from {{ ref('raw_tickets') }}
