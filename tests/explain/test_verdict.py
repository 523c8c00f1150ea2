"""The verdict's sentences, for each thing that a model can report."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from coufc.core.arrays import as_dataset
from coufc.explain.associations import associations
from coufc.explain.design import Design
from coufc.explain.verdict import verdict

CLUSTERS = np.arange(90) % 3
SOUND = {
    "n_clusters": "auto",
    "n_clusters_": 3,
    "k_evidence_": None,
    "structure_": "clusters",
    "levels_": {2: None, 3: None, 8: None},
    "stability_": np.array([1, 0.9, 0.95]),
    "outliers_": np.zeros(90, bool),
    "view_names_": ["rna", "atac"],
    "view_support_": np.array([0.9, 0.5]),
    "lone_views_": [],
    "confounded_batches_": [],
}


def said(sheet=None, batch=None, depths=None, **changes):
    design = Design(pd.DataFrame(sheet, range(90)), batch)
    tests = associations(CLUSTERS, design, depths or {})
    return verdict(SimpleNamespace(**SOUND | changes), as_dataset([np.eye(90)]), design, tests)


def test_a_sound_fit_has_no_warning():
    sentences = said({"plate": np.arange(90) // 30, "stage": CLUSTERS.astype(str)})

    assert not any(sentence.warns for sentence in sentences)
    text = " ".join(sentence.text for sentence in sentences)
    assert all(part in text for part in ("distinct groups", "2 or 8", "differ in 'stage'"))


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"structure_": "none", "n_clusters": 3}, "3 clusters, as asked, but these are arbitrary"),
        ({"structure_": "none", "n_clusters_": 1}, "left in one cluster"),
        ({"structure_": "gradient"}, "gradient"),
        ({"stability_": np.array([1, 0.4, 0.5])}, "Clusters 1 and 2 are unstable"),
        ({"outliers_": np.arange(90) == 6}, "1 sample is an outlier, like no other: '7'"),
        ({"outliers_": np.arange(90) < 9}, "'1', '2', '3' and 6 more"),
        (
            {"lone_views_": ["atac"]},
            "'atac' agrees with no other view. Either the samples are mism",
        ),
        ({"confounded_batches_": ["B"]}, "Batch 'B' cannot be told"),
        ({"sheet": {"Seq.Batch": CLUSTERS}}, "--batch 'Seq.Batch'"),
        ({"sheet": {"donor": CLUSTERS}, "batch": "donor"}, "Even after correction"),
        ({"depths": {"rna": 1000.0 * CLUSTERS + np.arange(90)}}, "sequencing depth"),
    ],
)
def test_each_doubt_is_one_warning(changes, words):
    (warning,) = (sentence.text for sentence in said(**changes) if sentence.warns)

    assert words in warning


def test_a_view_that_does_not_support_the_clusters_is_named():
    sentences = [sentence.text for sentence in said(view_support_=np.array([0.9, 0.02]))]

    assert "The clusters are supported by 'rna', but not by 'atac'." in sentences
