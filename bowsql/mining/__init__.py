"""What people do with the vectors: each module is one command."""
