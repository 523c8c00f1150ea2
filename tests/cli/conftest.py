import pytest

from tests.cli.files import PROTEIN, RNA


@pytest.fixture(autouse=True)
def views_in_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RNA.to_csv("rna.csv")
    PROTEIN.to_csv("protein.csv")
