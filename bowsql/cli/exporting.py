"""The command that copies tables to another database."""
