import os
import shutil
import time
from pathlib import Path

import pytest

from coufc.download.checksums import checksum
from coufc.pipeline import record
from coufc.pipeline.record import REMEMBERED_FROM, Job, content


def keep_date(file, data):
    status = file.stat()
    file.write_bytes(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("script.py", "in.csv", "out/a.csv", "out/b.csv"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("1")
    job = Job(tmp_path / "script.py", "out/a.csv", {"table": "in.csv"}, {"x": 1, "y": (2, 3)})
    job.remember(job.given(), ["out/a.csv", "out/b.csv"])
    assert job.is_current()
    return job


@pytest.mark.parametrize(
    "change",
    [
        lambda job, _: job.settings.update(x=2),
        lambda job, _: job.settings.update(x=job.settings.pop("x")),
        lambda job, _: keep_date(Path("in.csv"), b"2"),
        lambda job, _: Path("out/b.csv").unlink(),
        lambda job, _: job.record_file.unlink(),
        lambda job, _: os.truncate(job.record_file, 20),
        lambda job, patch: patch.setitem(record._CODE, "core/atomic.py", "edited"),
    ],
    ids=["setting", "order", "input", "lost output", "lost record", "cut record", "code"],
)
def test_any_change_to_what_made_a_result_outdates_it(job, monkeypatch, change):
    change(job, monkeypatch)

    assert not job.is_current()
    assert not job.edited()


def test_dates_and_place_do_not_matter(job, tmp_path_factory, monkeypatch):
    copy = tmp_path_factory.mktemp("elsewhere") / "copy"
    shutil.copytree(".", copy, copy_function=shutil.copyfile)
    monkeypatch.chdir(copy)
    os.utime("out/a.csv", (0, 0))

    assert job.is_current()


def test_a_part_may_be_deleted_but_not_replaced(job):
    whole = Job(job.script, "in.csv", {}, parts=[job])
    whole.remember(whole.given(), [])

    Path(job.output).unlink()
    assert whole.is_current()
    Path(job.output).write_text("from another config")
    assert not whole.is_current()


def test_an_edited_output_is_named(job):
    keep_date(Path("out/b.csv"), b"2")

    assert job.edited() == [Path("out/b.csv")]
    assert not job.is_current()


def test_a_copied_record_clears_its_own_folder_and_not_the_original(job):
    shutil.copytree("out", "copy")
    Path("copy/notes.txt").touch()

    Job(job.script, "copy/a.csv", {}).forget()

    assert [file.name for file in Path("copy").iterdir()] == ["notes.txt"]
    assert job.is_current()


def test_a_large_file_is_read_once_but_a_twin_of_the_same_size_and_date_is_noticed(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path(".snakemake").mkdir()
    file, reads, later = Path("large"), [], time.time() + 60
    file.write_bytes(bytes(REMEMBERED_FROM))
    monkeypatch.setattr(record, "checksum", lambda path: reads.append(path) or checksum(path))
    monkeypatch.setattr(record.time, "time", lambda: later)

    assert content(file) == content(file) == checksum(file)
    assert len(reads) == 1

    written = file.stat().st_ctime_ns
    while file.stat().st_ctime_ns == written:  # the clock moves in ticks
        keep_date(file, b"x" * REMEMBERED_FROM)
    assert content(file) == checksum(file)
