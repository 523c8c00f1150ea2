# The paper's experiments: snakemake --cores 8 --configfile config/paper.yaml
# The settings that are not here come from config.yaml. docs/paper.md explains the choices.

run: [sensit, mfeat, aloi, 3sources]

methods:
  - bsnmf
  - concatnmf
  - multinmf
  - multignmf
  - clfl
  - mmnmf
  - umcfl
  - admfl
  - coufc
  - stable
  - spectral
  - coufc-no-specific
  - coufc-no-graph
  - coufc-no-sparsity

# Picked with labels, on other seeds than those reported. The paper also tunes the number of
# specific factors. With the defaults, CoUFC falls short of its published scores on these.
datasets:
  sensit:
    sweeps: 100
    parameters:
      coufc: {n_specific: [1, 0]}
  3sources:
    parameters:
      coufc: {n_specific: [1, 0, 0]}

# The ablation. Each variant sweeps what is left of the grid.
variants:
  coufc-no-specific:
    method: coufc
    title: CoUFC without specific factors
    parameters: {n_specific: 0}
  coufc-no-graph:
    method: coufc
    title: CoUFC without the graph
    parameters: {alpha: 0}
  coufc-no-sparsity:
    method: coufc
    title: CoUFC without sparsity
    parameters: {beta: 0}

published: config/published.yaml
