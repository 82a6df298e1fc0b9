{# Expressions that several scripts share, on every engine. #}

{% macro text(value) %}cast({{ value }} as {{ text_type() }}){% endmacro %}
{% macro double(value) %}cast({{ value }} as {{ double_type() }}){% endmacro %}
{# To nine decimals, in the same way as the kernel. #}
{% macro rounded(value) %}(floor(({{ value }}) * 1e9 + 0.5e0) / 1e9){% endmacro %}
{% macro cosine(a, b) %}{{ rounded('sum(' ~ a ~ '.freq_norm * ' ~ b ~ '.freq_norm)') }}{% endmacro %}

{# A term's weight in a document is count_factor * term_factor, before the vector is scaled to length 1. #}
{% macro weight(row, idf, relative_length) %}{{ row_factor(settings.weighting, row, relative_length) }} * {{ idf }}{% endmacro %}

{# The count factor of a row of counts or of documents_terms. Under --weight, each field adds its own, times its weight. #}
{% macro row_factor(weighting, row, relative_length) -%}
    {%- if settings.weight -%}
        {%- set in_body = '(' ~ row ~ '.' ~ (['freq'] + settings.field_freqs) | join(' - ' ~ row ~ '.') ~ ')' -%}
        ({{ field_factor(weighting, in_body, relative_length) }}
        {%- for _, times in settings.fields %} + {{ times | literal }} * {{ field_factor(weighting, row ~ '.' ~ settings.field_freqs[loop.index0], relative_length) }}{% endfor %})
    {%- else -%}
        {{ count_factor(weighting, row ~ '.freq', relative_length) }}
    {%- endif -%}
{%- endmacro %}

{% macro field_factor(weighting, count, relative_length) %}case when {{ count }} > 0 then {{ count_factor(weighting, count, relative_length) }} else 0 end{% endmacro %}
{% macro and_field_freqs(row) %}{% for column in settings.field_freqs %}, {{ row }}.{{ column }}{% endfor %}{% endmacro %}

{% macro count_factor(weighting, count, relative_length) -%}
    {%- if weighting in ('binary', 'idf') -%} {{ double(1) }}
    {%- elif weighting == 'log-tfidf' -%} (1 + ln({{ double(count) }}))
    {%- elif weighting == 'bm25' -%} {{ double(count) }} / ({{ count }} + 1.2e0 * (0.25e0 + 0.75e0 * {{ relative_length }}))
    {%- else -%} {{ double(count) }}
    {%- endif -%}
{%- endmacro %}

{% macro term_factor(weighting, documents, doc_freq) -%}
    {%- set n = double(documents) -%}
    {%- if weighting in ('binary', 'tf') -%} {{ double(1) }}
    {%- elif weighting == 'tfidf' -%} ln({{ n }} / {{ doc_freq }})
    {%- elif weighting == 'smooth-tfidf' -%} (1 + ln((1 + {{ n }}) / (1 + {{ doc_freq }})))
    {%- elif weighting == 'bm25' -%} ln(1 + ({{ n }} - {{ doc_freq }} + 0.5e0) / ({{ doc_freq }} + 0.5e0))
    {%- else -%} (1 + ln({{ n }} / {{ doc_freq }}))
    {%- endif -%}
{%- endmacro %}

{# A bound is a count, or a fraction (numerator, denominator) that is compared without dividing, and so exactly. #}
{% macro within(doc_freq, documents, low, high) -%}
    {%- for bound, operator in [(low, '>='), (high, '<=')] if bound is not none -%}
        {%- if bound is integer -%}
            {{ doc_freq }} {{ operator }} {{ bound }}
        {%- else -%}
            cast({{ doc_freq }} as decimal(19, 0)) * {{ bound[1] }} {{ operator }} cast({{ documents }} as decimal(19, 0)) * {{ bound[0] }}
        {%- endif -%}
        {{ '' if loop.last else ' and ' }}
    {%- else -%}
        true
    {%- endfor -%}
{%- endmacro %}

{# A text without its markup, if --strip-html asks for that. #}
{% macro readable(body) -%}
    {%- set ns = namespace(body=body) -%}
    {%- for pattern, by in [
        ('(?is)<!--.*?-->', ''),
        ('(?is)<script.*?</script>', ' '),
        ('(?is)<style.*?</style>', ' '),
        ('(?i)</?(a|b|i|u|em|strong|span|mark|font|wbr)([ \t\r\n][^<>]*)?>', ''),
        ('<[/!?]?[A-Za-z][^<>]*>', ' '),
    ] if settings.strip_html -%}
        {%- set ns.body = replace_matches(ns.body, pattern, by) -%}
    {%- endfor -%}
    {{ ns.body }}
{%- endmacro %}

{# A body cut at spaces and line feeds. Any other white space is left to bow_words. #}
{% macro pieces_of(body) %}{{ split_on_spaces("replace(" ~ body ~ ", " ~ line_feed() ~ ", ' ')") }}{% endmacro %}

{# What stands for a piece beside each of its words. A paragraph of Chinese is one piece, and has as many words as letters. #}
{% macro key_of(piece) %}case when {{ size_of(as_utf8(piece)) }} > 100 then ' ' || md5({{ as_utf8(piece) }}) else {{ piece }} end{% endmacro %}

{# The columns that name a run of words. #}
{% macro unit_columns() %}{% for place in range(1, settings.ngrams + 1) %}unit_{{ place }}{{ '' if loop.last else ', ' }}{% endfor %}{% endmacro %}

{# One number for a document and a term, so that no planner can join on the term alone first.
   With a power of two for the factor, PostgreSQL's hashes of it would collide. #}
{% macro doc_and_term(doc, term) %}{{ doc }} * 2654435761 + {{ term }}{% endmacro %}

{% macro is_plain_integer(value) -%}
    case when {{ fits(value, '^(0|-?[1-9][0-9]{0,18})$') }}
        then cast({{ value }} as decimal(19, 0)) between -9223372036854775807 and 9223372036854775807 else false end
{%- endmacro %}

{% macro is_plain_number(value) %}{{ fits(value, '^[-+]?([0-9]{1,100}[.]?[0-9]{0,100}|[.][0-9]{1,100})([eE][-+]?[0-9]{1,2})?$') }}{% endmacro %}

{% macro count_if(condition) %}count(case when {{ condition }} then 1 end){% endmacro %}
{% macro total(value) %}cast(coalesce(sum({{ value }}), 0) as bigint){% endmacro %}
{% macro first_rows(n) %}{% if n is not none %}limit {{ n }}{% endif %}{% endmacro %}

{# Fragments that are empty unless the corpus has partitions. #}
{% macro and_part() %}{% if settings.partition_by %}, part{% endif %}{% endmacro %}
{% macro and_same_part(a, b) %}{% if settings.partition_by %} and {{ a }} = {{ b }}{% endif %}{% endmacro %}
{% macro then_partition(value) %}{% if settings.partition_by %}, {{ value }} as {{ settings.partition_by | name }}{% endif %}{% endmacro %}

{# A document's value in the --partition-by column. #}
{% macro partition_or_null() %}{{ settings.partition_by | name if settings.partition_by else text('null') }}{% endmacro %}

{# A digest of all that is analysed of a document: its body, and the fields that --weight names. #}
{% macro digest_of(document) -%}
    md5({{ document }}.body{% for column, _ in settings.fields %} || md5(coalesce({{ text(document ~ '.' ~ column | name) }}, '')){% endfor %})
{%- endmacro %}

{# Whether a document differs from what was indexed, or is on one side only. #}
{% macro differs_from_indexed(document, indexed, digest=none) -%}
    ({{ digest or digest_of(document) }} is distinct from {{ indexed }}.digest
    or {{ indexed }}.doc is null
    or {{ document }}.title is distinct from {{ indexed }}.title
    {%- if settings.partition_by %}

    or {{ document }}.{{ settings.partition_by | name }} is distinct from {{ indexed }}.part_value
    {%- endif -%})
{%- endmacro %}
