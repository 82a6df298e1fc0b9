-- One row is a word of a text, as the analyser folds it, with its count. Stop words are left out.
{% set ns = namespace(between='segment') %}
{% for pattern, by in rules.finishing %}
    {% set ns.between = replace_matches(ns.between, pattern, by) %}
{% endfor %}
select part, word, count(*) as freq
from (
    select part, {{ each(split_on_spaces("case when is_whole then replace(segment, chr(4), chr(8205)) else translate(" ~ ns.between ~ ", chr(2) || chr(3), '.''') end"), 'word') }}
    from {{ segments }} s
) listed
where word <> ''
    {% if stop_words %}
    and position(' ' || {{ 'lower(word)' if settings.keep_case else 'word' }} || ' ' in {{ (' ' ~ stop_words | join(' ') ~ ' ') | literal }}) = 0
    {% endif %}
    {% if settings.stop_words == 'default' %}
    and position('''' in word) = 0
    {% endif %}
group by part, word
