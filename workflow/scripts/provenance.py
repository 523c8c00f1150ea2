"""Record what a data set's results were made from."""

import json
from os.path import relpath
from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.methods import METHODS
from coufc.pipeline.job import run
from coufc.pipeline.record import PACKAGE, content


def write_provenance(job):
    """It holds no date and no host name, so two runs on one machine write the same bytes."""
    folder, made_with = Path(job.output).parent, {}
    for file in map(Path, job.watched):
        for name, versions in json.loads(file.read_bytes())["versions"].items():
            result = Path(relpath(file.parent / name, folder))
            # How the seeds are cut into blocks is no part of a result.
            named = result.parent if result.parts[0] == "fits" else result
            made_with.setdefault(json.dumps(versions), set()).add(named.as_posix())
    groups = [
        {"versions": json.loads(versions), "results": sorted(results)}
        for versions, results in sorted(made_with.items())
    ]
    for method in job.settings["methods"].values():
        module = METHODS[method["method"]].home.partition(":")[0]
        method["code"] = content(PACKAGE.parent / f"{module.replace('.', '/')}.py")
    sources = map(Path, job.inputs["files"])
    files = [file for path in sources for file in sorted(path.glob("[!.]*")) or [path]]
    of_model = next(group["versions"] for group in groups if "model.h5" in group["results"])
    record = job.settings | {
        "inputs": {str(file): content(file) for file in files},
        "versions": of_model,
        "platform": of_model["platform"],
        "made_with": groups,
    }
    with atomic_path(job.output) as partial:
        partial.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")


run(snakemake, write_provenance)
