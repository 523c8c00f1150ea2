"""The errors and warnings that users see."""


class InputError(ValueError):
    """Bad data or settings. The message names the place and the remedy."""


class CollapseWarning(UserWarning):
    """The shared factors shrank to zero, so the clusters mean nothing."""
