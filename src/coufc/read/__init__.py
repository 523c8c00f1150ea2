"""Read users' files. `files.read_dataset` runs the steps.

1. A loader for each format (`formats` lists them) gives a `Grid` of cells or a named matrix.
2. The table in `rules` decides what the cells are, from the `evidence` of all the files.
   `layout`, `orient` and `tables` act on its verdicts; `containers` sorts the variables of a
   MATLAB or NumPy file.
3. `match` lines the views up by sample, with `spelling` for ids that are written in two ways.
"""
