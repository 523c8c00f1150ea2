"""How well the clusters match labels that the fit did not see."""

from coufc.cluster.scores import ari, score
from coufc.core.dataset import Array


def against_labels(labels: Array, clusters: Array) -> dict[str, float]:
    scores = score(labels, clusters)
    return {
        "ARI": ari(labels, clusters),
        "NMI": scores["nmi"],
        "accuracy": scores["acc"],
        "purity": scores["purity"],
    }


def describe_scores(labels: Array, clusters: Array) -> str:
    scores = (f"{name} {value:.3f}" for name, value in against_labels(labels, clusters).items())
    return f"Against the labels: {', '.join(scores)}"
