"""Record what a data set's results were made from."""

from coufc.pipeline.job import logged
from coufc.pipeline.provenance import write_provenance

with logged(snakemake):
    write_provenance(snakemake.output[0], **snakemake.params.job)
