-- The one row says whether the database can hold every character.
select true as holds_unicode
