-- One row is a partition that is due for a weighing, or one that changes while its weights stand.
select part, documents, changed from {{ parts }} p where {{ 'is_due' if due else 'is_touched and not is_due' }}
