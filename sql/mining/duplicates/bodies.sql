-- One row is a document's text, which is empty if SQL has deleted it.
select n.doc, n.digest, coalesce(t.body, '') as body from {{ numbered }} n left join {{ texts }} t on t.doc = n.doc
