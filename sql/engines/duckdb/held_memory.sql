-- The one row is the memory that cannot be freed by writing tables' blocks to disk, such as that of a user's index.
select coalesce(sum(memory_usage_bytes), 0)
from duckdb_memory()
where tag not in ('BASE_TABLE', 'OVERFLOW_STRINGS', 'IN_MEMORY_TABLE', 'EXTERNAL_FILE_CACHE')
