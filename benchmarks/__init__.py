"""Benchmarks. Every ratio compares two things measured in the same run."""
