# Snakemake reads this on every run in this project.
keep-going: true # a data set that fails does not stop the others
rerun-incomplete: true # after a crash, redo the jobs that were cut off
scheduler: greedy # the default solves an integer program before each round of jobs
rerun-triggers: mtime # settings, code and content are in each result's own record
