"""The ground that all else stands on: the data set, errors, matrices and threads."""
