"""Markers, against scikit-learn's AUC and plain means."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

from coufc import CoUFC, StableCoUFC
from coufc.core.arrays import as_dataset
from coufc.explain import markers
from coufc.explain.findings import Findings
from coufc.explain.markers import find_markers

CLUSTERS = np.repeat([0, 1, 2], [30, 50, 70])


def planted(rng, clusters=CLUSTERS, width=12):
    """Counts. Feature c is raised fourfold in cluster c, and feature 3 is absent from cluster 0."""
    rates = 3 + 9 * np.eye(3, width)
    rates[0, 3] = 0
    return rng.poisson(rates[clusters]).astype(float)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("shift", [0, -4, 0.5])
def test_auc_and_means_are_exact_with_ties_gaps_and_lacking_samples(form, shift, monkeypatch):
    monkeypatch.setattr(markers, "_BLOCK_VALUES", 500)
    rng = np.random.default_rng(0)
    values = planted(rng) + shift
    values[rng.random(values.shape) < 0.1] = np.nan
    values[:4] = np.nan

    found = find_markers(as_dataset([form(values), planted(rng)]), CLUSTERS, {})

    for (cluster, column), auc in np.ndenumerate(found.auc[0]):
        known = ~np.isnan(values[:, column])
        assert auc == pytest.approx(
            roc_auc_score(CLUSTERS[known] == cluster, values[known, column])
        )
    for column, marker in found.table.loc[0].iterrows():
        own = marker.cluster == CLUSTERS
        means = np.nanmean(values[own, column]), np.nanmean(values[~own, column])
        assert (marker.mean_in_cluster, marker.mean_in_others) == pytest.approx(means)
        if shift > 0:
            assert marker.log2_fold_change == pytest.approx(np.log2(means[0] / means[1]))
        assert np.isnan(marker.log2_fold_change) == (shift < 0)


def test_planted_markers_come_first_in_their_direction():
    found = find_markers(as_dataset([planted(np.random.default_rng(0))]), CLUSTERS, {})

    first = found.table.groupby(["direction", "cluster"])["feature"].first()
    assert first["raised"].tolist() == ["1", "2", "3"]
    assert first["lowered", 0] == "4"
    assert np.isfinite(found.table["log2_fold_change"]).all()
    assert found.best(3).to_numpy().argmax(axis=1).tolist() == [0, 1, 2]


def test_noise_lists_few_markers_and_one_cluster_none():
    noise = as_dataset([np.random.default_rng(0).normal(size=(150, 200))])

    assert len(find_markers(noise, CLUSTERS, {}).table) < 0.08 * 3 * 200
    assert find_markers(noise, 0 * CLUSTERS, {}).best().empty


def test_deeper_sequencing_raises_no_feature():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.where(CLUSTERS == 0, 100, 20)[:, None], (150, 30))

    found = find_markers(as_dataset([counts]), CLUSTERS, {0: counts.sum(axis=1)})

    assert np.abs(found.auc[0] - 0.5).max() < 0.2


def test_a_batch_effect_is_no_marker_of_the_cluster_that_it_is_common_in():
    rng = np.random.default_rng(0)
    batches = rng.random(150) < np.where(CLUSTERS == 1, 0.8, 0.2)
    values = planted(rng)
    values[:, 5] += 50 * batches

    pooled, within = (
        find_markers(as_dataset([values]), CLUSTERS, {}, given).auc[0][1]
        for given in (None, batches)
    )

    assert pooled[5] > 0.7
    assert within[5] == pytest.approx(0.5, abs=0.12)
    assert within[1] > 0.9


def test_a_part_of_many_samples_stands_for_them_all(monkeypatch):
    clusters = np.repeat([0, 1, 2], [40, 1000, 9000])
    dataset = as_dataset([planted(np.random.default_rng(0), clusters)])
    exact = find_markers(dataset, clusters, {}).auc[0]
    monkeypatch.setattr(markers, "MOST_COMPARED", 3000)

    assert 0 < np.abs(find_markers(dataset, clusters, {}).auc[0] - exact).max() < 0.03


@pytest.mark.parametrize("method", [StableCoUFC, CoUFC])
def test_a_number_that_the_fit_took_for_a_gap_enters_no_mean(method):
    rng = np.random.default_rng(0)
    values = rng.normal(10, 0.3, (150, 9)) + 2 * (CLUSTERS[:, None] == np.arange(9) % 3)
    values[rng.random(values.shape) < 0.05] = -999
    data = as_dataset([values])
    model = method(3, normalise="auto", random_state=0).fit(data)
    table = Findings.of(model, data).markers.table
    assert len(table) and table["mean_in_cluster"].between(9.5, 12.5).all()
    assert (data.views[0] == -999).any()
