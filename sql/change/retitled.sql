-- One row is a document of which only the title has changed.
select id as {{ side }}id, title as {{ side }}title from {{ differences }} d where is_retitled
