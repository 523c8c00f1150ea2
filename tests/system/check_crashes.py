"""Whatever cuts a run short, the next one gives the bytes of an undisturbed run."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.project import Study
from tests.system.harness import killed_at, mounted, read_only

MOMENTS = {
    "locking": r"open locks/0\.output\.lock",
    "writing the data set": r"os.rename partial.*dataset\.h5$",
    "caching a kernel": r"os.rename \.nbc",
    "writing a fit": r"os.rename fits/coufc/alpha=10_.*h5$",
    "recording a fit": r"os.rename fits/coufc/alpha=10_.*record$",
    "writing labels": r"os.rename labels/coufc.*h5$",
    "between two tables": r"os.rename partial.*summary\.tsv$",
    "writing the trace": r"os.rename traces/.*h5$",
    "between two figures": r"os.rename partial.*grid\.pdf$",
    "writing the report": r"os.rename partial.*report\.html$",
}
FINISHED_FITS = dict(zip(MOMENTS, [0, 0, 0, 1, 1, 3, 3, 3, 3, 3], strict=True))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("undisturbed"))
    study.run()
    assert len(study.products()) >= 9
    return study.products()


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_killed_run_resumes_without_redoing_a_finished_fit(study, expected, moment):
    if moment == "caching a kernel":
        study.env["NUMBA_CACHE_DIR"] = str(study / "kernels")
    killed = killed_at(study, MOMENTS[moment])
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    finished = sorted(study.fits().items(), key=lambda fit: fit[1])[: FINISHED_FITS[moment]]
    assert len(finished) == FINISHED_FITS[moment]

    study.run("--unlock")
    study.run()

    assert study.products() == expected
    assert set(finished) <= study.fits().items()
    assert not list((study / "results").rglob(".partial-*"))


def test_a_finished_file_that_was_cut_or_edited_is_named_and_kept(study, expected):
    study.run()
    results = study / "results/toy"
    cut = ["dataset.h5", "fits/coufc/alpha=1_beta=0.01/seeds-0-2.h5", "figures/grid.png"]
    for name in cut:
        status = (results / name).stat()
        os.truncate(results / name, status.st_size // 2)
        # With its old date, Snakemake alone would call it done.
        os.utime(results / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    edited = (results / "scores.tsv").read_text().replace("0.", "1.")
    (results / "scores.tsv").write_text(edited)

    printed = study.run(succeeds=False)

    assert (results / "scores.tsv").read_text() == edited
    assert "delete" in printed
    named = re.findall(r"^ +results/toy/(\S+)$", printed, re.M)
    assert sorted(named) == sorted([*cut, "scores.tsv"])
    for name in named:
        (results / name).unlink()
    study.run()
    assert study.products() == expected


@contextmanager
def small_disk(folder, kilobytes):
    """Yield the id of a process that sees the folder on a disk with so much room left."""
    script = (
        'cd "$1" && mount -t tmpfs disk "$1" && cp -a . "$1" && '
        'mount -o remount,size=$(($(du -sk "$1" | cut -f1) + $2))k "$1"'
    )
    hold = [*mounted(script, folder, str(kilobytes)), "sh", "-c", "echo mounted; cat"]
    with subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield holder.pid


@pytest.mark.parametrize(("folder", "kilobytes"), [("results", 150), (".", 300)])
def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room(
    study, expected, folder, kilobytes
):
    (study / "results").mkdir()
    study.command()
    with small_disk(study / folder, kilobytes) as holder:
        within = ["nsenter", f"--target={holder}", "--mount", "env", "-C", study.folder]

        printed = study.run("--cores", "1", within=within, succeeds=False)

        assert "No space left on device" in printed
        subprocess.run([*within, "mount", "-o", "remount,size=50m", study / folder], check=True)
        study.run(within=within)
        study.folder = Path(f"/proc/{holder}/root{study.folder}")
        assert study.products() == expected


def test_inputs_may_be_read_only_and_results_may_not(study, expected):
    (study / "results").mkdir()
    printed = study.run(within=read_only(study / "results"), succeeds=False)
    assert re.search(r"Read-only file system.*results", printed), printed

    study.run(within=read_only(study / "entrée"))
    assert study.products() == expected
