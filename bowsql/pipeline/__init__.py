"""From a source to the stored tables, on any engine. Steps take relations and return relations."""
