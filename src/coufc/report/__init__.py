"""Report: a fit becomes clusters.csv and a page to read."""
