-- One row is a document, in the matrix's order.
select doc as number, id, title from {{ bowsql_documents }}
{% if part is not none %}
where part = {{ part }}
{% endif %}
order by id
