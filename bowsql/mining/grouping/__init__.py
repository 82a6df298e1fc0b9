"""Clusters and topics."""
