select * from {{ ref('ticket_neighbors') }} where id = neighbor_id or similarity not between 0 and 1
