"""StableCoUFC, a file a stage. docs/stable.md describes the method; start reading at `fit`.

The stages are fitted on a few thousand samples, the `landmarks`, in this order:

1. `prepare` normalises each view by what it holds.
2. `relate` makes the graph. It calls `reduce`, `batches`, `level`, `sharing`, `weigh`, and then
   `link` with `islands`.
3. `partition` finds the clusters. It calls `focus`, `cut`, `centres`, `mend` and `structure`,
   of which several ask `gaps` whether the samples thin out between two clusters.
   Where the clusters are many and noisy, `polish` settles them on further samples.
4. `atlas` indexes the landmarks, so that any sample finds its nearest.
5. `factorise` finds the factors, and `trust` the confidence and, by `redraw`, the stability.

If no number of clusters is given, `count` first chooses one on a graph of its own. `place` holds
the fitted stages and applies them to all other samples, and to new ones; `rare` then
looks for groups that the landmarks missed. `summary` gathers what
the model reports, with `views` and `variance`.

The dataclasses within `place.Stages` are saved by their fields' names, which are thus part of
the file format.
"""
