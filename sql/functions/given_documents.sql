-- One row is a served document that a call names. Partitions are never compared, so there is none if they span two.
with named as (
    select doc, id, part from {{ served }} s
    where id in (select {{ 'unnest(given_document_ids)' if are_many else 'given_document_id' }} from {{ arguments }} a)
)

select doc, id from named
{% if are_many and settings.partition_by %}
where (select count(distinct part) from named) = 1
{% endif %}
