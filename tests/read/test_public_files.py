"""Files that others published, read as they are."""

import numpy as np
import pytest

from coufc import InputError
from tests.read.conftest import read_by_id as read_dataset


@pytest.mark.parametrize(
    "file, n_views, n_samples, n_classes",
    [
        ("formats/HW.mat", 6, 2000, 10),
        ("formats/Handwritten_v73.mat", 6, 2000, 10),
        ("formats/3-sources.mat", 3, 169, 6),
        ("formats/Cora.mat", 4, 2708, 7),
        ("benchmark/100leaves.mat", 3, 1600, 100),
        ("benchmark/ALOI10.mat", 4, 1079, 10),
        ("benchmark/BBCSport.mat", 2, 544, 5),
        ("benchmark/CiteSeer.mat", 2, 3312, 6),
        ("benchmark/MSRC_v1.mat", 5, 210, 7),
        ("benchmark/WebKB.mat", 3, 203, 4),
        ("benchmark/prokaryotic.mat", 3, 551, 4),
        ("benchmark/sensIT300.mat", 2, 300, 3),
    ],
)
def test_matlab_files(test_data, file, n_views, n_samples, n_classes):
    dataset = read_dataset([test_data / file])

    assert dataset.present.shape == (n_views, n_samples)
    assert len(set(dataset.labels)) == n_classes


def test_a_damaged_file_is_named(test_data):
    with pytest.raises(InputError, match=r"damaged\.mat"):
        read_dataset([test_data / "formats/damaged.mat"])


def test_quoted_tables_without_ids(test_data):
    folder = test_data / "formats/nutrimouse"

    dataset = read_dataset([folder / "gene.csv", folder / "lipid.csv"], labels=folder / "diet.csv")

    assert [view.shape for view in dataset.views] == [(40, 120), (40, 21)]
    assert dataset.labels[:2].tolist() == ["lin", "sun"]


def test_matrix_market_with_missing_views(test_data):
    folder = test_data / "benchmark/3sources"

    dataset = read_dataset(sorted(folder.glob("*.mtx")), labels=folder / "3sources.disjoint.clist")

    assert dataset.present.sum(axis=1).tolist() == [352, 302, 294]
    assert (dataset.n_samples, dataset.present.all(axis=0).sum()) == (416, 169)
    assert (dataset.samples[0], dataset.labels[0]) == ("001", "business")
    assert (dataset.features(0)[0], dataset.views[0][0, 0]) == ("unemploy", 13)


def test_space_separated_files_agree_with_the_bundled_copy(test_data, mfeat):
    views, _ = mfeat

    dataset = read_dataset([test_data / f"benchmark/mfeat/mfeat-{name}" for name in views])

    for view, bundled in zip(dataset.views, views.values(), strict=True):
        np.testing.assert_allclose(view, bundled, rtol=1e-4, atol=1e-7)
