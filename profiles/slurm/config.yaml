# snakemake --profile profiles/slurm
# Needs the `slurm` extra. docs/cluster.md explains these settings.
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for downloads and figures, on the submitting machine
retries: 2 # each asks for twice the memory and run time of the last
latency-wait: 60 # seconds for a file to appear on a network file system
slurm-pass-command-as-script: true # one round of shell quoting fewer

# default-resources:
#   slurm_account: my-project
#   slurm_partition: short
# resources: # the most that any job asks for
#   mem_mb: 16000
#   runtime: 240
