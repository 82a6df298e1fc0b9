-- One row is a text with single spaces, so that its pieces, joined again, read as it does.
select doc, part, {{ replace_matches('body', '[ \t\r\n]+', ' ') }} as body from {{ texts }} t
