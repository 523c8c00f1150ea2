"""Slow checks on real things, which need root. Their names keep them out of a plain `pytest`:

pytest tests/system/check_*.py
"""
