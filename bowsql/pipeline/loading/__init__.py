"""From a source to the `documents` table."""
