# Compare the feature selectors: snakemake --cores 8 --configfile config/selection.yaml
# With this key in the config, a run makes the selection results in place of the clustering ones.
# `run`, `seeds`, `graph` and the data sets come from config.yaml. docs/selection.md explains all.

selection:
  methods: [alignment, cgmvufs, amfs, aumfs] # the last three are reconstructions
  fractions: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
  normalise: auto # for every selector, and for the columns that K-means is given
  parameters: {} # by selector, such as {cgmvufs: {ranking: row_norm}}
