-- One row is a row of a table or query whose id is listed.
select source.* from {{ source }} source where {{ text('source.' ~ column | name) }} in (select {{ text('id') }} from {{ ids }} i)
