"""The job that fits the one model whose clusters the user takes away."""

from coufc import store
from coufc.pipeline.recipe import Recipe, read_data


def fit_model(
    output: str,
    recipe: Recipe,
    data_file: str,
    count_file: str | None = None,
    summary_file: str | None = None,
) -> None:
    """Fit with seed 0, at the summary's chosen point if the method has any to choose from."""
    dataset = read_data(data_file)
    point = {}
    if summary_file:
        point = store.read(summary_file, "summary", ["chosen"])["chosen"][recipe.name]
    model = recipe.build(recipe.count(dataset, count_file), 0, **point).fit(dataset)
    if count_file:
        model.k_evidence_ = store.read(count_file, "count")["evidence"]
    model.save(output)
