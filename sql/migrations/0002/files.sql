-- One row is the file that a document of a folder was read from.
select {{ folder | literal }} || {{ text('id') }} as path, {{ text('id') }} as id from {{ documents }} d
