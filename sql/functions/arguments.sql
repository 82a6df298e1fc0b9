-- The one row is the call. With no table in sight, an argument can only mean what it meant to the caller.
select {% for name, type in parameters %}cast({{ name }} as {{ type }}) as given_{{ name }}{{ '' if loop.last else ', ' }}{% endfor %}
