-- One row is a distinct piece of text between white space. Python sees each piece once, however often it occurs.
select distinct piece{{ and_part() }}
from (select part, {{ each(pieces_of('body'), 'piece') }} from {{ texts }} t) all_pieces
