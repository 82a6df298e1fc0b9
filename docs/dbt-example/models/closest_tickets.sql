-- One row is a ticket with the ticket most like it.
select id as ticket_id, title as subject, neighbor_id as closest_ticket_id, neighbor_title as closest_subject, similarity
from {{ ref('ticket_neighbors') }}
where rank = 1
