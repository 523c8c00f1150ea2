# snakemake --profile profiles/slurm
# Needs the `slurm` extra. docs/cluster.md explains these settings.
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for downloads and figures, on the submitting machine
retries: 2 # each asks for twice the memory and run time of the last
latency-wait: 60 # seconds for a file to appear on a network file system
slurm-pass-command-as-script: true # one round of shell quoting fewer

# Fits take seconds, so one Slurm job runs all the betas of an alpha in turn, and their K-means.
# Do not add group-components: with a checkpoint, Snakemake 9.27 then submits some jobs twice.
groups:
  factorise: fits
  kmeans: fits
set-threads:
  kmeans: 1 # a batch would hold any further CPUs idle during its fits
# One slot a batch makes it ask for one member's CPUs and memory, not for their sum.
resources:
  batch_slots: 1
set-resource-scopes:
  batch_slots: local
set-resources:
  factorise: {batch_slots: 1}
  kmeans: {batch_slots: 1}

# default-resources:
#   slurm_account: my-project
#   slurm_partition: short
