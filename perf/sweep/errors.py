"""The one exception that is shown as a message instead of a traceback."""


class SweepError(Exception):
    """Something that the user can put right."""
