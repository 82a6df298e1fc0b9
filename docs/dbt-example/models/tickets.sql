-- One row is a ticket. The sample tickets are model-written.
select ticket_id, subject, description from {{ ref('raw_tickets') }}
