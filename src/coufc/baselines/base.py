"""What the baselines have in common."""

from collections.abc import Iterable
from dataclasses import dataclass

from coufc.core.errors import InputError
from coufc.core.matrices import stored_values
from coufc.models.base import Estimator, Task


@dataclass(eq=False, kw_only=True)
class Baseline(Estimator):
    """Stops after ``max_iter`` sweeps, or when one changes the objective by ``tol`` or less."""

    max_iter: int = 300
    tol: float = 1e-5

    def _check(self, task: Task, *weights: str, views: Iterable[int] | None = None) -> None:
        """Check the stopping rule, the named penalty weights, and the views that are fitted."""
        self._require_number("tol", *weights)
        self._require_number("max_iter", least=1, whole=True)
        for v in range(len(task.data.views)) if views is None else views:
            if not stored_values(task.data.views[v]).any():
                raise InputError(
                    f"View '{task.data.view_names[v]}' is all zero once normalised, so "
                    f"{type(self).__name__} cannot factorise it. Leave it out."
                )
