{# A table of the corpus, as a function names it. #}
{{ schema | name }}.{{ table | name }}
