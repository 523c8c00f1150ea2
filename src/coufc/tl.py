"""Tools that work in place on an AnnData or a MuData, as those of scanpy do."""

from typing import Any

from coufc.explain.design import Design
from coufc.models.stable import StableCoUFC
from coufc.read.objects import to_dataset
from coufc.tables.annotated import annotate, obs_sheet


def cluster(
    data: Any,
    n_clusters: int | str = "auto",
    batch_key: str | None = None,
    layer: str | None = None,
    key_added: str = "coufc",
    **settings: Any,
) -> StableCoUFC:
    """Cluster the cells with StableCoUFC, write the results into `data`, and return the model.

    Parameters
    ----------
    data : AnnData or MuData
        Each modality, or each of ``var["feature_types"]``, is a view. Raw counts are best.
    n_clusters : int or "auto"
    batch_key : str, optional
        The column of ``obs`` that holds the batches.
    layer : str, optional
        The layer to use in place of ``X``, wherever it exists.
    key_added : str
        Takes the place of "coufc" in what is written: ``obs["coufc"]``, with ``_confidence``,
        ``_outlier`` and ``_k3`` and so on for each level; ``obsm["X_coufc"]``;
        ``varm["coufc_loadings"]``; ``obsp["coufc_connectivities"]``; and ``uns["coufc"]``, for
        ``scanpy.tl.umap(data, neighbors_key="coufc")``.
    **settings
        Those of `StableCoUFC`. ``random_state`` is 0 unless given, as in scanpy.
    """
    dataset = to_dataset(data, layer)
    design = Design.of(obs_sheet(data, dataset), "obs", batch_key)
    model = StableCoUFC(n_clusters, random_state=0).set_params(**settings)
    model.fit(dataset, batch=design.batches)
    annotate(data, model, dataset, key_added)
    return model
