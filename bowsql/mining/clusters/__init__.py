"""Clusters: each document in one group."""
