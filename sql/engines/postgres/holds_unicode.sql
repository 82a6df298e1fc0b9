-- The one row says whether the database can hold every character.
select current_setting('server_encoding') = 'UTF8' as holds_unicode
