"""Fetch a data set's files into data/, and hand the workflow a verified copy.

Snakemake deletes a job's outputs when it fails or reruns, which must never happen to a file that
the user fetched by hand.
"""

import shutil
from pathlib import Path

from coufc.download.fetch import fetch_all
from coufc.pipeline.job import run


def download(job):
    folder = Path("data", snakemake.wildcards.dataset)
    mirror = snakemake.config.get("mirror")  # not a setting: another mirror gives the same bytes
    fetch_all(job.settings, folder, Path(mirror).expanduser() if mirror else None)
    Path(job.output).mkdir(exist_ok=True)
    for name in job.settings:
        shutil.copyfile(folder / name, Path(job.output, name))


run(snakemake, download)
