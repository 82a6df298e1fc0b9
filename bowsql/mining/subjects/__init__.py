"""Similarity by subject, and the stored lists of related documents."""
