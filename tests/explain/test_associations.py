"""The tests of a sheet's columns, and survival."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from coufc import InputError
from coufc.explain.associations import associations
from coufc.explain.design import Design
from coufc.explain.survival import Survival

CLUSTERS = np.arange(120) % 3


def table(clusters=CLUSTERS, survival=None, **columns):
    design = Design.of(pd.DataFrame(columns), "sheet.csv", survival=survival)
    return associations(clusters, design, {}).reset_index().set_index("variable")


def survival(events, times=None, name="status"):
    times = pd.Series(times or range(1, len(events) + 1), name="months")
    return Survival.of(times, pd.Series(events, name=name), "sheet.csv")


def test_each_kind_of_column_gets_its_usual_test():
    rng = np.random.default_rng(0)
    age = np.where(np.arange(120) < 9, np.nan, rng.normal(60 + 5 * CLUSTERS, 8))
    stage, plate = rng.choice(["I", "II", "III"], 120), rng.integers(4, size=120)

    found = table(age=age, stage=stage, plate=plate, name=np.arange(120).astype(str), same=1.0)

    assert sorted(found.index) == ["age", "plate", "stage"]
    by_age = stats.kruskal(*(age[c == CLUSTERS] for c in range(3)), nan_policy="omit")
    assert found.loc["age", ["test", "samples"]].tolist() == ["Kruskal-Wallis", 111]
    assert found["p_value"]["age"] == pytest.approx(by_age.pvalue)
    for name, values in (("stage", stage), ("plate", plate)):
        expected = stats.chi2_contingency(pd.crosstab(values, CLUSTERS))
        assert found["p_value"][name] == pytest.approx(expected.pvalue)
    assert found["p_adjusted"]["age"] == pytest.approx(3 * by_age.pvalue)
    assert found["kind"].to_dict() == {"age": "", "stage": "", "plate": "batch"}


def test_rare_categories_raise_no_more_false_alarms_than_promised():
    rng = np.random.default_rng(0)
    clusters = np.repeat([0, 1, 2], [2, 3, 35])
    columns = {f"c{at}": rng.permutation(list("ab" + 38 * "c")) for at in range(200)}

    found = table(clusters, **columns)

    assert set(found["test"]) == {"chi-squared, permuted"}
    assert np.mean(found["p_value"] < 0.01) <= 0.02


@pytest.mark.parametrize("gain", [10, 10_000])
def test_the_log_rank_test_is_that_of_scipy_and_leaves_out_gaps(gain):
    rng = np.random.default_rng(0)
    groups = CLUSTERS % 2
    time, event = rng.exponential(10 + gain * groups).round(), rng.binomial(1, 0.8, 120)
    parts = [
        stats.CensoredData.right_censored(
            time[5:][groups[5:] == g], event[5:][groups[5:] == g] == 0
        )
        for g in (0, 1)
    ]
    time[:5] = np.nan

    found = table(groups, ("time", "event"), time=time, event=event)

    assert found["test"].tolist() == ["log-rank"]
    assert found["p_value"].item() == pytest.approx(stats.logrank(*parts).pvalue, rel=1e-6, abs=0)


def test_the_curve_is_the_product_of_the_shares_that_survive():
    times, shares = survival([1, 0, 1, 1]).curve(np.ones(4, bool))

    assert times.tolist() == [1, 2, 3, 4]
    assert shares == pytest.approx([3 / 4, 3 / 4, 3 / 8, 0])


@pytest.mark.parametrize(
    "events, times, clusters, tested",
    [
        ([0, 0, 0, 0], None, [0, 0, 1, 1], False),
        ([1, 1, 1, 1], [5, 5, 5, 5], [0, 0, 1, 1], False),
        ([1, 0, 1, 1], None, [0, 0, 0, 0], False),
        ([0, 1, 1, 1, 0], None, [0, 1, 2, 1, 2], True),
    ],
)
def test_survival_is_tested_where_it_can_be(events, times, clusters, tested):
    assert (survival(events, times).log_rank(np.array(clusters)) is not None) == tested


@pytest.mark.parametrize(
    "events",
    [
        [1, 0, np.nan],
        ["TRUE", "false", None],
        [True, False, None],
        ["1:DECEASED", "0:LIVING", None],
        ["1:Recurred/Progressed", "0:DiseaseFree", None],
        ["Dead", "Alive", None],
    ],
)
def test_events_may_be_written_in_any_plain_way(events):
    np.testing.assert_array_equal(survival(events).event, [1, 0, np.nan])


@pytest.mark.parametrize(
    "given, message",
    [
        ({"events": [1, 2, 2]}, "'2' is ambiguous"),
        ({"events": ["yes", "no"]}, "'no' is ambiguous"),
        ({"events": ["1:LIVING", "0:DECEASED"]}, "ambiguous"),
        ({"events": [1, 0], "name": "censored"}, "did not happen"),
        ({"events": [1, 0], "times": [3, -2]}, "'-2' for sample '1'"),
        ({"events": [1, 0], "times": ["3", "soon"]}, "'soon'"),
        ({"events": [1, np.nan], "times": [np.nan, 2]}, "no sample has both"),
    ],
)
def test_ambiguous_survival_is_refused(given, message):
    with pytest.raises(InputError, match=f"sheet.csv.*{message}"):
        survival(**given)
