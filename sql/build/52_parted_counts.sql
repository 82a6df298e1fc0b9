-- One row is a count, with its document's partition.
{% if settings.partition_by %}
select c.*, r.part from {{ counts }} c join {{ roster }} r on r.doc = c.doc
{% else %}
select c.*, 0 as part from {{ counts }} c
{% endif %}
