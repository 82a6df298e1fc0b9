-- One row of given values.
select {% for name, value in row | items %}{{ value | literal }} as {{ name | name }}{{ '' if loop.last else ', ' }}{% endfor %}
