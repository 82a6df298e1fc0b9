-- One row is a term of a document: its count, whether pruning kept it, and its weight in the unit-length vector.
select
    d.id, v.term, c.freq,
    v.included as freq_incl,
    case when v.included then
        {{ weight('c', 'v.idf', 'd.relative_length') }} / case when d.norm > 0 then d.norm else 1 end
    end as freq_norm,
    c.doc as bowsql_doc, c.term_number as bowsql_term, c.form as bowsql_form{{ and_field_freqs('c') }}
from {{ counts }} c
join {{ vocabulary }} v on v.bowsql_term = c.term_number
join {{ bowsql_documents }} d on d.doc = c.doc
