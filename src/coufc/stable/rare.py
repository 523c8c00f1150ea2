"""Find samples of groups that a random draw of landmarks has all but missed."""

import numpy as np

from coufc.core.dataset import Array, Dataset, draw_rows
from coufc.stable.place import Stages

_FAR = 4.0  # times the distance from the median to the 90th percentile, in log squared distance
_LEAST_FAR = 0.3
_LEAST_GROUP = 8  # fewer are outliers, and not worth a second fit
_RANK = 4
_STANDS_OUT = 1.17  # the first component's variance over the last's
_KURTOSIS = 4.0  # of noise it is 3
_ADDED_SHARE = 8  # one landmark is added for so many


def find_missed(
    stages: Stages, data: Dataset, rows: Array, remoteness: Array, chosen: Array, seed: int
) -> Array:
    """Positions among the distinct ``rows`` to add to the ``chosen`` landmarks, if any."""
    logs, most = np.log(remoteness + 1e-9), len(chosen) // _ADDED_SHARE
    middle, high = np.quantile(logs[chosen], [0.5, 0.9])
    logs[chosen] = -np.inf
    far = np.flatnonzero(logs > middle + max(_FAR * (high - middle), _LEAST_FAR))
    if len(far) >= _LEAST_GROUP:
        return far[draw_rows(len(far), most, seed)]
    if not _LEAST_GROUP <= most <= len(rows) - len(chosen):
        return far[:0]
    # In noisy views no sample is far. But the remotest may share what the components lack.
    remotest = np.sort(np.argpartition(-logs, most)[:most])
    part = data.take(rows[remotest])
    views = zip(stages.preparations, stages.reductions, part.views, part.present, strict=True)
    for preparation, reduction, view, present in views:
        if _is_a_group(reduction.scores_beyond(preparation.apply(view, present), _RANK, seed)):
            return remotest
    return far[:0]


def _is_a_group(scores: Array) -> bool:
    """Whether the first component stands out from the noise, and lies in few of the rows."""
    if scores.shape[1] < _RANK:
        return False
    first, last = scores[:, 0] ** 2, scores[:, -1] ** 2
    return bool(
        first.mean() > _STANDS_OUT * last.mean()
        and np.mean(first**2) > _KURTOSIS * first.mean() ** 2
    )
