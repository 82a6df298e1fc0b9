"""Copying a corpus's public tables to another database, through SQLAlchemy."""
