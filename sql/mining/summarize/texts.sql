-- One row is the text of a document that sentences are taken from, as the analyser reads it.
select r.id, r.part, t.body from {{ texts }} t join {{ numbered }} r on r.doc = t.doc order by r.id
