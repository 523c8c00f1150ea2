# The default run, which needs no network. README.md in this folder explains every key.
# Edit this file, or lay your own over it: snakemake --cores 8 --configfile mine.yaml

run: [mfeat] # names from `datasets` below, or from the registry, datasets.yaml

datasets: {}
# datasets:
#   mine:
#     views: {rna: data/rna.csv, protein: data/protein.tsv} # or  file: data/all.mat
#     labels: data/labels.csv # optional
#     n_clusters: 5 # default: the number of classes, or chosen from the data
#     samples: data/samples.csv # optional: a sheet to test the clusters against
#     batch: site # optional: a column of that sheet
#     survival: [months, died] # optional: two more

seeds: 20
seeds_per_job: 20

# A data set may set any of the next eight keys for itself.
methods: [coufc, stable, spectral]
grid:
  alpha: [0.1, 1, 10, 100, 1000, 10000, 100000]
  beta: [0.001, 0.01, 0.1, 1, 10]
sweeps: 30
normalise: rows
graph:
  n_neighbors: 5
  weights: binary
  search: auto
dtype: float32
parameters: {} # by method, such as {coufc: {n_specific: 4}}
convergence:
  sweeps: 300
  seeds: 5

figures:
  dpi: 200
  colours: viridis
