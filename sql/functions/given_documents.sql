-- One row is a served document that a call names. Partitions are never compared, so there is none if they span two.
select doc, id
from (
    select doc, id, min(part) over () = max(part) over () as share_a_partition
    from {{ served }} s
    where id in (select {{ 'unnest(given_document_ids)' if are_many else 'given_document_id' }} from {{ arguments }} a)
) named
where share_a_partition
