import pytest
import yaml

from coufc.cli.project import init_project
from coufc.core.errors import InputError


def test_init_overwrites_an_edited_file_only_by_force_and_keeps_the_settings(tmp_path):
    init_project(tmp_path)
    init_project(tmp_path)
    config = tmp_path / "config" / "config.yaml"
    config.write_text("run: [mine]")
    (tmp_path / "Snakefile").unlink()

    with pytest.raises(InputError, match=r"config\.yaml would be overwritten"):
        init_project(tmp_path)
    assert config.read_text() == "run: [mine]"
    assert not (tmp_path / "Snakefile").exists()

    kept = init_project(tmp_path, force=True)
    config.write_text("run: [other]")
    kept += init_project(tmp_path, force=True)

    assert [file.read_text() for file in kept] == ["run: [mine]", "run: [other]"]
    assert yaml.safe_load(config.read_text())["run"] == ["mfeat"]
    assert (tmp_path / "data" / "mfeat" / "pix.csv.gz").exists()
