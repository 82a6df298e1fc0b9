-- The one row is a document with a source's columns. Each holds a word, a number or a date, unless --type converts it.
select
    {% for column, type in types | items %}
    case when {{ (column | lower not in typed) | literal }}
        then coalesce(try_cast('word' as {{ type }}), try_cast('1' as {{ type }}), try_cast('2000-01-01' as {{ type }}))
    end as {{ column | name }}{{ '' if loop.last else ',' }}
    {% endfor %}
