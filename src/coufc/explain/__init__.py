"""Findings: what a fitted model and a sample sheet say about the clusters."""
