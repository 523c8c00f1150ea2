"""Normalise: make every view non-negative and comparable."""
