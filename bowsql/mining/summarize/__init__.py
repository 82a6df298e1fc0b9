"""The sentences that stand for a document or a cluster."""
