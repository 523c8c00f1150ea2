"""Read users' files. `files.read_dataset` runs three steps, over the records in `parts`.

1. Load. `formats` hands each file to a loader, which gives a `Grid` of cells (`text`, `layout`,
   `frames`, `programs`) or a `Part`, a matrix with names (`annotated`, `market`, `containers`).
2. Decide. `rules` says what a grid's cells are, from the `evidence` of all the files and the
   usual `names`. `orient` settles where the samples are, and `tables` makes each grid a part.
3. Match. `match` lines the parts up by sample, with `spelling` for ids that are written in two
   ways, `gaps` for numbers that stand for none, and `leaks` for classes among the features.
"""
