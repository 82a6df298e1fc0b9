-- One row is one of a sampled document's heaviest words.
with ranked as (
    select
        t.bowsql_doc as doc,
        t.word,
        row_number() over (partition by t.bowsql_doc order by {{ rounded('t.freq_norm') }} desc, t.doc_freq desc, {{ bytewise('t.term') }}) as place
    from {{ vectors }} t
)

select doc, word from ranked where place <= {{ n }} order by doc, place
