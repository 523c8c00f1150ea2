import numpy as np
import pytest

from coufc.core.arrays import as_dataset
from coufc.normalise.learn import normalise_dataset
from tests.stable.cases import CASES


@pytest.mark.parametrize(
    ("name", "schemes"),
    [
        ("deep_reads", ["reads", "reads"]),
        ("microbes", ["reads"]),
        ("peaks", ["counts"]),
        ("components", ["components"]),
        ("adjacency", ["links", "measurements"]),
        ("answers", ["measurements"]),
        ("yes_or_no", ["measurements"] * 2),
        ("mixed_units", ["measurements"] * 2),
    ],
)
def test_a_view_is_taken_for_what_it_is(name, schemes):
    views = CASES[name](np.random.default_rng(0))[0]
    assert [each.scheme for each in normalise_dataset(as_dataset(views), "auto")[1]] == schemes


def test_whole_numbers_in_mixed_units_are_not_reads():
    rng = np.random.default_rng(0)
    view = rng.lognormal(rng.uniform(2, 10, 12), 0.7, (300, 12)).round()
    assert normalise_dataset(as_dataset([view]), "auto")[1][0].scheme == "measurements"


def test_a_code_for_a_gap_is_an_empty_cell_and_a_far_group_is_not():
    view = np.random.default_rng(0).normal(size=(200, 6))
    coded, empty, far = view.copy(), view.copy(), view.copy()
    coded[::9, 1:4], empty[::9, 1:4] = -999, np.nan
    far[::9, 1:4] -= 999
    data, scalings = normalise_dataset(as_dataset([coded, empty, far]), "auto")
    np.testing.assert_array_equal(data.views[0], data.views[1])
    assert [each.codes for each in scalings] == [[-999], [], []]
    assert [each.filled_cells for each in scalings] == [69, 69, 0]


def test_reads_do_not_depend_on_a_samples_depth():
    (view, _), _ = CASES["deep_reads"](np.random.default_rng(0))
    _, (scaling,) = normalise_dataset(as_dataset([view]), "auto")
    once, thrice = (scaling.apply(view * depth, np.ones(len(view), bool), "f4") for depth in (1, 3))
    np.testing.assert_allclose(once, thrice, rtol=1e-4)
