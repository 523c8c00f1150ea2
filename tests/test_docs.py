"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest

from coufc import store
from tests.planted import blobs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def page_name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def readers_own(tmp_path, monkeypatch):
    """A folder with the files, and the variables, that the pages suppose the reader to have."""
    monkeypatch.chdir(tmp_path)
    Path("data").symlink_to(ROOT / "data")
    matrices, classes = blobs(120, 5, (30, 12), noise=0.5)
    ids = pd.Index([f"s{i}" for i in range(120)], name="sample")
    views = {
        name: pd.DataFrame(np.exp(matrix), ids).add_prefix(name)
        for name, matrix in zip(("rna", "protein"), matrices, strict=True)
    }
    for name, view in views.items():
        view.to_csv(f"{name}.csv")
        view.to_csv(f"{name}.tsv", sep="\t")
        view.to_excel(f"{name}.xlsx")
    sheet = pd.DataFrame({"class": classes, "batch": np.resize(["A", "B"], 120)}, ids)
    sheet.to_csv("samples.csv")
    sheet["class"].to_csv("classes.csv")
    fits = "results/mfeat/fits/coufc/alpha=100_beta=1/seeds-0-19.h5"
    store.write(fits, "runs", {"embeddings": matrices})
    adata = anndata.AnnData(views["rna"], obs=sheet)
    return views | {"views": views, "matrix": matrices[0], "sheet": sheet, "adata": adata}


# The tutorial's examples need its commands between them; tests/cli/test_tutorial.py runs both.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page.stem != "tutorial"], ids=page_name
)
def test_the_python_examples_run_in_order(page, readers_own):
    Path("page.py").write_text("\n".join(examples(page)), encoding="utf-8")
    runpy.run_path("page.py", readers_own)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
