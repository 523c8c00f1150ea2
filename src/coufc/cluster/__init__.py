"""Cluster and score."""
