"""Figures: stored results become plots."""
