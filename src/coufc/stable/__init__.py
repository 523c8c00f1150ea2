"""StableCoUFC, a file a stage. `fit.py` calls them in order, and docs/stable.md describes them."""
