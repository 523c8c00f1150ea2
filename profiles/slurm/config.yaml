# snakemake --profile profiles/slurm
# Needs the `slurm` extra. docs/cluster.md explains these settings.
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for downloads and figures, on the submitting machine
retries: 2 # each asks for twice the memory and run time of the last
latency-wait: 60 # seconds for a file to appear on a network file system
slurm-pass-command-as-script: true # one round of shell quoting fewer

# Fits and K-means take seconds, so one Slurm job runs up to ten of them in turn.
groups:
  factorise: fits_{dataset} # by data set, so that one that fails holds up no other
  kmeans: labels_{dataset}
group-components:
  fits_{dataset}: 10
  labels_{dataset}: 10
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
